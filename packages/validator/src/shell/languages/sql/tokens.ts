import { holdsValue, NAME, NUMBER } from "../rating.js";
import { findCloser, lineEnd, matchAt } from "../scan.js";

export interface Token {
  /**
   * `value` is a bare word that holds a run-time name, `variable` is psql's `:name`, and `client` is a whole
   * backslash or dot command.
   */
  kind: "word" | "value" | "identifier" | "string" | "number" | "symbol" | "variable" | "client";
  /** In lower case for a word or an identifier; without its quotes. */
  text: string;
  /** A value earlier on the line could hold `--`, and so turn this token into a comment. */
  mayVanish: boolean;
}

export interface Dialect {
  /** The characters that open quoted text, and those of them inside which a backslash escapes. */
  quotes: string;
  escaping: string;
  lineComment: RegExp;
  dollarQuotes?: boolean;
  nestedComments?: boolean;
  executableComments?: boolean;
  /** `E'…'` takes backslash escapes. */
  escapeStrings?: boolean;
  /** A line that ends the statement, as `;` does. */
  terminator?: RegExp;
}

const POSTGRESQL = { quotes: `'"`, lineComment: /--[^\n\r]*/y, dollarQuotes: true, nestedComments: true };
const MYSQL = { quotes: "'\"`", lineComment: /(?:#|--(?![^\s\p{Cc}]))[^\n]*/uy, executableComments: true };

export const DIALECTS: readonly Dialect[] = [
  { ...POSTGRESQL, escaping: "", escapeStrings: true },
  // With standard_conforming_strings off.
  { ...POSTGRESQL, escaping: "'" },
  { ...MYSQL, escaping: `'"` },
  // With ANSI_QUOTES, with NO_BACKSLASH_ESCAPES, and too old for the version that an executable comment names.
  { ...MYSQL, escaping: "'" },
  { ...MYSQL, escaping: "" },
  { ...MYSQL, escaping: `'"`, executableComments: false },
  // SQLite, ClickHouse, CQL.
  { quotes: "'\"`[", escaping: "", lineComment: /--[^\n]*/y, terminator: /(?:go|\/)[ \t\r]*(?=\n)/iy },
  { ...POSTGRESQL, quotes: "'\"`", escaping: "'\"`", lineComment: /(?:--|#[ !]|\/\/)[^\n]*/y },
  { quotes: `'"`, escaping: "", lineComment: /(?:--|\/\/)[^\n\r]*/y, dollarQuotes: true },
];

/** Text without any of this reads the same in every dialect. */
export const DIALECT_SENSITIVE = /[\\#$`[/\r]|--|^\s?go\b|[ \t]go\b/im;

/** This starts no comment, quote or command in any dialect, as is true of most tokens. */
const ORDINARY = /(?!e'|go)[\w(),;=<>+]/iy;
const SPACE = /[ \t\r\f\v]+/y;
const WORD = /[A-Za-z_\u0080-\uDFFF\uE001-\uFFFF][\w$\u0080-\uFFFF]*/y;
const NUMERAL = /[\d\uE000]+(?:\.[\d\uE000]*)?(?:e[-+]?\d+)?/iy;
const DOLLAR_TAG = /\$(?:[A-Za-z_\u0080-\uFFFF][\w\u0080-\uFFFF]*)?\$/y;
const QUOTED_VARIABLE = /:(?:'[\w\u0080-\uFFFF]+'|"[\w\u0080-\uFFFF]+")/y;
const VARIABLE = /:[A-Za-z_\u0080-\uDFFF\uE001-\uFFFF][\w\u0080-\uFFFF]*/y;
const WHOLE_LINE_COMMAND = /\\(?:!|copy\b|[ogw]x?[ \t]*\|)/iy;

export interface Tokens {
  tokens: Token[];
  /** The text ends inside quotes. */
  unclosed: boolean;
  /** A value could change where quotes or a comment end. */
  unstable: boolean;
}

export function tokenize(text: string, dialect: Dialect): Tokens {
  return new Tokenizer(text, dialect).run();
}

class Tokenizer {
  private readonly result: Tokens = { tokens: [], unclosed: false, unstable: false };
  private at = 0;
  private mayVanish = false;
  private startsLine = true;
  private inExecutableComment = false;

  constructor(
    private readonly text: string,
    private readonly dialect: Dialect,
  ) {}

  run(): Tokens {
    while (this.at < this.text.length) {
      if (this.text[this.at] === " ") {
        this.at++;
        continue;
      }
      if (matchAt(ORDINARY, this.text, this.at)) {
        this.bare();
        this.startsLine = false;
        continue;
      }
      if (this.take(SPACE) || this.take(this.dialect.lineComment)) continue;
      if (this.take(/\n/y)) {
        this.mayVanish = false;
        this.startsLine = true;
        continue;
      }
      const start = this.at;
      if (!this.comment() && !this.clientCommand() && !this.quoted()) this.bare();
      this.startsLine = false;
      if (this.mayVanish && this.text.slice(start, this.at).includes("\n")) this.result.unstable = true;
    }
    return this.result;
  }

  private take(pattern: RegExp): string {
    const piece = matchAt(pattern, this.text, this.at);
    this.at += piece.length;
    return piece;
  }

  private push(kind: Token["kind"], text: string): true {
    const folded = kind === "word" || kind === "identifier" ? text.toLowerCase() : text;
    this.result.tokens.push({ kind, text: folded, mayVanish: this.mayVanish });
    return true;
  }

  private comment(): boolean {
    const { text, dialect } = this;
    if (this.inExecutableComment && this.take(/\*\//y)) {
      this.inExecutableComment = false;
      return true;
    }
    if (dialect.executableComments && this.take(/\/\*M?!\d*/y)) {
      this.inExecutableComment = true;
      return true;
    }
    if (!this.take(/\/\*/y)) return false;
    for (let depth = 1; depth > 0 && this.at < text.length; ) {
      if (this.take(/\*\//y)) depth--;
      else if (dialect.nestedComments && this.take(/\/\*/y)) depth++;
      else this.at++;
    }
    return true;
  }

  private clientCommand(): boolean {
    const { text, at, dialect } = this;
    if (this.startsLine && dialect.terminator && this.take(dialect.terminator)) return this.push("symbol", ";");
    if (this.take(/\\(?:[G;]|g(?=[ \t]*;))/y)) return this.push("symbol", ";");
    if (this.take(/\\\\/y)) return true;
    const last = this.result.tokens.at(-1);
    const startsStatement = !last || last.kind === "client" || (last.kind === "symbol" && last.text === ";");
    const isDotCommand = text[at] === "." && this.startsLine && startsStatement;
    if (isDotCommand || matchAt(WHOLE_LINE_COMMAND, text, at)) this.at = lineEnd(text, at);
    else if (text[at] === "\\") this.skipArguments();
    else return false;
    return this.push("client", text.slice(at, this.at));
  }

  /** psql ends a command's arguments at the end of the line, or at a backslash outside quotes. */
  private skipArguments(): void {
    const { text } = this;
    let quote = "";
    for (this.at++; this.at < text.length && text[this.at] !== "\n"; this.at++) {
      const char = text.charAt(this.at);
      if (!quote && char === "\\") return;
      if (quote === "'" && char === "\\" && text[this.at + 1] !== "\n") this.at++;
      else if (char === quote) quote = "";
      else if (!quote && "'\"`".includes(char)) quote = char;
    }
  }

  private quoted(): boolean {
    const { text, dialect } = this;
    const tag = dialect.dollarQuotes ? this.take(DOLLAR_TAG) : "";
    if (tag) return this.close("string", text.indexOf(tag, this.at), tag.length);
    const isEscapeString = dialect.escapeStrings === true && this.take(/e(?=')/iy) !== "";
    const opener = text.charAt(this.at);
    if (!dialect.quotes.includes(opener)) return false;
    const closer = opener === "[" ? "]" : opener;
    const escapes = isEscapeString || dialect.escaping.includes(opener);
    let end = findCloser(text, ++this.at, closer, escapes);
    while (end >= 0 && opener !== "[" && text[end + 1] === closer) end = findCloser(text, end + 2, closer, escapes);
    return this.close(opener === "'" ? "string" : "identifier", end, 1);
  }

  private close(kind: Token["kind"], end: number, closerLength: number): true {
    const content = this.text.slice(this.at, end < 0 ? undefined : end);
    this.at = end < 0 ? this.text.length : end + closerLength;
    this.result.unclosed = end < 0;
    return this.push(kind, content);
  }

  private bare(): void {
    const followsMinus = this.text[this.at - 1] === "-";
    const word = this.take(WORD);
    const numeral = word ? "" : this.take(NUMERAL);
    if (word) this.push(word.includes(NAME) ? "value" : "word", word);
    else if (numeral) this.push("number", numeral);
    else this.punctuation();
    if (word.includes(NAME) || (followsMinus && numeral.startsWith(NUMBER))) this.mayVanish = true;
  }

  private punctuation(): void {
    const isColon = this.text[this.at] === ":";
    const quoted = isColon ? this.take(QUOTED_VARIABLE) : "";
    const variable = isColon && !quoted ? this.take(VARIABLE) : "";
    // What psql quotes is data, but data that rbk has not seen.
    if (quoted) this.push(quoted[1] === "'" ? "string" : "identifier", NAME);
    else if (variable) this.push("variable", variable);
    else this.push("symbol", this.take(/::|[\s\S]/y));
  }
}

/** The text of a bare word or a symbol, which is all that can be syntax. Otherwise "". */
export function syntax(token: Token | undefined): string {
  return token?.kind === "word" || token?.kind === "symbol" ? token.text : "";
}

export function hasValueInDollarTag(text: string): boolean {
  return [...text.matchAll(/\$[\w\uE000\uE001]+(?=\$)/g)].some(([tag]) => holdsValue(tag));
}
