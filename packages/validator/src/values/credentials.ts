const CREDENTIAL =
  /pass(word|wd|phrase)|(?<!by|com)pass(_|$)|(^|_)(pwd?|auth)$|secret|token|credential|(api|access|private|license)_?key|_key(_|$)/i;
const DESCRIBES = /_(names?|file|path|dir|ids?|arn|ref|type|count|ttl|url|namespace|ns)(_|$)/i;

const wordsOf = (name: string) => name.replaceAll("-", "_").replace(/([a-z])([A-Z])/g, "$1_$2");

/** Whether the name of a variable has to do with a credential, as `DB_PASSWORD` and `TOKEN_FILE` do. */
export const mentionsCredential = (name: string): boolean => name !== "PWD" && CREDENTIAL.test(wordsOf(name));

/** Whether it names the credential itself, and not its file or its id. */
export function isCredentialName(name: string): boolean {
  const words = wordsOf(name);
  return mentionsCredential(name) && !DESCRIBES.test(words.slice(words.search(CREDENTIAL)));
}
