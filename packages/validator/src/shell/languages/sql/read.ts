import { rateForeignCode } from "../foreign-code.js";
import { acrossDialects, quote, type Reading, type TextRating, unknown } from "../rating.js";
import { rateClientCommand } from "./client.js";
import { quotedText, rateStatement } from "./statement.js";
import {
  DIALECT_SENSITIVE,
  DIALECTS,
  type Dialect,
  hasValueInDollarTag,
  syntax,
  type Token,
  type Tokens,
  tokenize,
} from "./tokens.js";

export function* readSql(text: string): Iterable<TextRating> {
  const dialects = DIALECT_SENSITIVE.test(text) ? DIALECTS : DIALECTS.slice(0, 1);
  const readings: Reading[] = [];
  const seen: Tokens[] = [];
  for (const dialect of dialects) {
    const tokens = tokenize(text, dialect);
    if (seen.some((other) => ratesAlike(tokens, other))) continue;
    seen.push(tokens);
    readings.push(read(tokens, dialect));
  }
  yield* acrossDialects(readings);
  if (hasValueInDollarTag(text)) yield unknown("a value could open or close a dollar quote in the SQL");
  if (/^\\\.\r?$/m.test(text)) yield unknown("the SQL is mixed with rows of data, which rbk cannot tell from it");
}

/** Most dialects make the same tokens of a text. Only a client's command is then read by dialect again. */
function ratesAlike(a: Tokens, b: Tokens): boolean {
  const isSame = ({ kind, text, mayVanish }: Token, at: number) => {
    const other = b.tokens[at] as Token;
    return kind !== "client" && kind === other.kind && text === other.text && mayVanish === other.mayVanish;
  };
  return (
    a.unclosed === b.unclosed &&
    a.unstable === b.unstable &&
    a.tokens.length === b.tokens.length &&
    a.tokens.every(isSame)
  );
}

function read({ tokens, unclosed, unstable }: Tokens, dialect: Dialect): Reading {
  const findings = [...rateTokens(tokens, unclosed, dialect)];
  if (unstable) findings.push(unknown("a value could hold `--` and comment out the start of a quote or a comment"));
  return { findings, fault: unclosed ? "the SQL has an unclosed quote" : undefined };
}

function* rateTokens(tokens: Token[], unclosed: boolean, dialect: Dialect): Iterable<TextRating> {
  let statement: Token[] = [];
  /** What `\gexec` runs when nothing has been typed since the last statement. */
  let previous: Token[] = [];
  for (const token of tokens) {
    if (token.kind === "variable") {
      yield unknown(
        `psql pastes ${quote(token.text)} into the SQL as code; ${quote(`:'${token.text.slice(1)}'`)} is data`,
      );
    }
    if (token.kind === "client") {
      yield* rateClientCommand(token.text, dialect);
      if (token.text.startsWith("\\gexec")) {
        yield rateForeignCode("\\gexec", quotedText(statement.length > 0 ? statement : previous));
        previous = [];
      }
      // Other commands leave the statement open, and psql carries on with it afterwards.
      if (!/^\\(?:g|watch|crosstabview|r\b|reset\b)/.test(token.text)) continue;
    } else if (syntax(token) !== ";") {
      statement.push(token);
      continue;
    }
    yield* rateStatement(statement);
    previous = statement;
    statement = [];
  }
  // No server runs a statement that ends inside quotes.
  if (!unclosed) yield* rateStatement(statement);
}
