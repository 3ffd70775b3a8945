// `rbk/render` as users get it. docs/library.md lists these names, and every later release keeps them.
// The other packages get index.ts.
export {
  AliasTable,
  differenceMarkdown,
  differenceText,
  graphStylesheet,
  type Layout,
  LeakError,
  layOut,
  pseudonymize,
  type Report,
  readReport,
  renderMarkdown,
  renderMermaid,
  renderSvg,
  reportHtml,
  reportMarkdown,
  type SvgOptions,
} from "./index.js";
