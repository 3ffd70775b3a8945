import { printsToTerminal } from "../standard-streams.js";
import { styleFor } from "../style.js";
import { githubReport } from "./github.js";
import { jsonReport } from "./json.js";
import { formatPretty } from "./pretty.js";
import { type Report, summaryOf } from "./report.js";
import { sarifReport } from "./sarif.js";

function prettyReport(): Report {
  const style = styleFor({ isTTY: printsToTerminal() });
  return {
    file: (diagnostics, sources) => formatPretty(diagnostics, sources, style),
    end(totals) {
      const color = totals.invalid + totals.problems.length > 0 ? style.red : style.green;
      return `${style.bold(color(summaryOf(totals)))}\n`;
    },
  };
}

export const FORMATS = { pretty: prettyReport, json: jsonReport, sarif: sarifReport, github: githubReport };
