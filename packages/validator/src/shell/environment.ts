// Variables that mean something to bash, or to the programs that it starts.
import { globMatches } from "../catalog/patterns.js";
import type { Span } from "../span.js";
import { checkArithmetic } from "./arithmetic.js";
import type { Context, Scope } from "./context.js";
import { BREAK } from "./text.js";
import { requireClosed } from "./values.js";

export const SYSTEM_FOLDER =
  /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin$|^\/snap\/bin$|^\/usr\/(lib\/postgresql\/\d+(\.\d+)?|pgsql-\d+(\.\d+)?|local\/(pgsql|mysql)|lib\/rabbitmq)\/bin$/;

const NUMERIC =
  /^([?$!#]|S?RANDOM|SECONDS|LINENO|E?UID|PPID|BASHPID|EPOCHSECONDS|PIPESTATUS|OPTIND|SHLVL|HISTCMD|BASH_SUBSHELL|COPROC(_PID)?)$/;
const OF_BASH =
  /^([-_0]|BASH(_[A-Z_0]+|OPTS)?|SHELLOPTS|FUNCNAME|GROUPS|DIRSTACK|EPOCHREALTIME|IFS|OPTARG|OPTERR|REPLY|MAPFILE|PS[0-4])$/;
/** Given to every step, or set by bash to something that is no option. */
const ALWAYS_SET = /^(PATH|HOME|USER|PWD|HOSTNAME|HOSTTYPE|OSTYPE|MACHTYPE|SHELL)$/;
const LOCALE = /^(LANG|LANGUAGE|LC_[A-Z]+|TZ)$/;

/** These change what runs even when the script does not export them. */
const STEERS_BASH =
  /^(PATH|HOME|(OLD)?PWD|BASH_(ENV|CMDS|ALIASES|LOADABLES_PATH|ARGV0|COMPAT)|SHELLOPTS|BASHOPTS|PS4|EXECIGNORE|POSIXLY_CORRECT|RBK_VALUE_\w*|__rbk_\w*)$/;
const STEERS_PROGRAMS =
  /^(LD_\w+|DYLD_\w+|BASH_FUNC_.*|SHELL|ZDOTDIR|GCONV_PATH|VISUAL|BROWSER|LESS\w*|GZIP|BZIP2?|XZ_OPT|UNZIP|ZIPOPT|TAPE|MAKEFLAGS|PROMPT_COMMAND|PYTHON(PATH|HOME|STARTUP|INSPECT|USERBASE|WARNINGS)|PERL5?(LIB|OPT|DB)|RUBY(LIB|OPT)|NODE_PATH|CLASSPATH|AWK(LIB)?PATH|GIT_(SSH|EXEC_PATH|EXTERNAL_DIFF|CONFIG\w*|TEMPLATE_DIR|ALLOW_PROTOCOL|TRACE\w*)|KUBECTL_EXTERNAL_DIFF|HELM_PLUGINS|TF_CLI_\w+|TF_LOG_PATH|SSLKEYLOGFILE|OPENSSL_(CONF|ENGINES|MODULES)|CLOUDSDK_PYTHON\w*|RSYNC_(RSH|CONNECT_PROG)|(CURL|MYSQL|XDG_CONFIG)_HOME|RIPGREP_CONFIG_PATH|APT_CONFIG|(PSQL|WGET|KUBE)RC|\w*(PAGER|EDITOR|ASKPASS)|\w+_(COMMAND|CMD|OPTS|OPTIONS|ARGS))$/;

/** What a variable holds if the script has not set it. */
function initialValue(context: Context, name: string, span: Span, scope: Scope): string {
  const { holes, variables } = context;
  if (NUMERIC.test(name)) return holes.integer();
  if (OF_BASH.test(name)) return holes.opaque();
  // Often unset, and free to read, so they get none of the trust that a granted variable has.
  if (LOCALE.test(name) || name === "OLDPWD") return holes.opaque("", { dash: false });
  const detail = name;
  if (name === "RBK_SCRATCH" && !scope.remote && scope.inheritsFrom === 0) {
    return holes.intern({ kind: "word", origin: "scratch", sources: [], detail });
  }
  const alwaysSet = ALWAYS_SET.test(name) || name === "RBK_SCRATCH";
  if (!alwaysSet && !variables.all.has(name)) variables.noteInherited(name, span, scope);
  return holes.intern({ kind: "any", origin: "environment", sources: [], dash: !alwaysSet, detail });
}

/** Every text that a variable can hold here. The items of an array are joined by BREAK. */
export function valuesOf(context: Context, name: string, span: Span, scope: Scope): readonly string[] {
  const { variables } = context;
  const values = variables.get(name)?.values ?? [];
  // Bash sets its own variables too, whatever the script has put in them.
  const sure = values.length > 0 && variables.isSurelySet(name, scope) && !OF_BASH.test(name) && !NUMERIC.test(name);
  return sure ? values : [...values, initialValue(context, name, span, scope)];
}

function isHarmless(context: Context, name: string, value: string): boolean {
  if (name.endsWith("PAGER")) return value === "" || value === "cat";
  if (name !== "PATH") return false;
  const isPath = (part: string) => {
    const hole = context.holes.sole(part);
    return hole?.origin === "environment" && hole.detail === "PATH";
  };
  return value.split(":").every((part) => SYSTEM_FOLDER.test(part) || isPath(part));
}

/** Sets a variable, as an assignment or a builtin does. */
export function assign(context: Context, name: string, value: string, span: Span, scope: Scope): void {
  const { variables, holes, findings } = context;
  const steers =
    STEERS_BASH.test(name) ||
    (STEERS_PROGRAMS.test(name) && (variables.mayBe("exported", name) || variables.mayBe("exported", "*")));
  if (steers && holes.variants(value).every((text) => isHarmless(context, name, text))) return;
  if (steers) {
    findings.unknown(`${name}=`, `setting \`${name}\` can change what a command runs`, span);
    requireClosed(context, { text: value, span }, "name", `the programs that use \`${name}\``);
  }
  const integer = variables.mayBe("integer", name) || NUMERIC.test(name);
  if (integer) checkArithmetic(context, { text: value.replaceAll(BREAK, " "), span }, scope);
  variables.set(name, value, span, scope);
}

/** Adds an `env:` need for each variable that must come from the caller. */
export function needInherited({ variables, findings }: Context): void {
  for (const [name, { span, repeats }] of variables.inherited) {
    if (repeats && variables.all.has(name)) continue;
    if (!findings.result.variables.some((pattern) => globMatches(pattern, name))) findings.need(`env:${name}`, span);
  }
}
