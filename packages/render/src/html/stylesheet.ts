import { DARK_PALETTE, graphStylesheet, PALETTE } from "../svg/style.js";

const TONES = ["grey", "blue", "green", "amber", "orange", "red", "violet", "teal"] as const;

/** Each colour of the graphs, as `--red` and `--red-tint`. */
function variables(palette: typeof PALETTE, canvas: string, sunken: string): string {
  const { page, rule, faint, text, muted } = palette;
  const hues = TONES.map((tone) => `--${tone}:${palette[tone][0]};--${tone}-tint:${palette[tone][1]}`);
  return `:root{--page:${page};--canvas:${canvas};--sunken:${sunken};--rule:${rule};--faint:${faint};--text:${text};--muted:${muted};${hues.join(";")}}`;
}

const BASE = `
:root{--sans:system-ui,-apple-system,"Segoe UI",Roboto,"Liberation Sans",sans-serif;--mono:ui-monospace,SFMono-Regular,Menlo,Consolas,"Liberation Mono",monospace;--gutter:max(1rem,2.5vw,calc(50% - 39rem));--radius:8px;--ink:var(--grey);--tint:var(--grey-tint)}
*,::before,::after{box-sizing:border-box}
[hidden]{display:none!important}
body{margin:0;background:var(--canvas);color:var(--text);font:.9375rem/1.5 var(--sans);overflow-wrap:anywhere;-webkit-text-size-adjust:100%}
main{padding:1.75rem var(--gutter) 3rem}
main:focus{outline:0}
h1,h2,h3,p,ul,ol,dl,dd,pre{margin:0}
h1{font-size:1.625rem;line-height:1.25;letter-spacing:-.015em;font-weight:650}
h2{font-size:1.0625rem;font-weight:650;margin-bottom:.625rem}
h3{font-size:.9375rem;font-weight:650}
section{margin-top:1.75rem}
section>*+*:not(h2+*),.card>*+*,.callout>*+*,.prose>*+*,.event>*+*{margin-top:.5rem}
a{color:var(--blue);text-underline-offset:.15em}
:focus-visible{outline:2px solid var(--blue);outline-offset:2px}
code,pre{font-family:var(--mono);font-size:.8125rem;font-variant-ligatures:none}
code{padding:.1em .35em;border-radius:4px;background:var(--sunken)}
pre code,code.bare{padding:0;background:none;white-space:pre-wrap}
pre{padding:.625rem .75rem;border-radius:6px;background:var(--sunken);line-height:1.5;white-space:pre-wrap;tab-size:8}
mark{background:var(--amber-tint);color:var(--text);box-shadow:0 2px var(--amber)}
time{font-variant-numeric:tabular-nums}
summary{cursor:pointer}
.muted,.count{color:var(--muted);font-weight:400}
.visually-hidden,.skip:not(:focus){position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%);white-space:nowrap}
.bar{display:flex;flex-wrap:wrap;align-items:center;gap:0 .875rem;min-height:3.25rem;padding:0 var(--gutter);background:var(--page);border-bottom:1px solid var(--rule)}
.brand{display:flex;align-items:center;gap:.45rem;color:var(--text);font-weight:700;font-size:1.0625rem;text-decoration:none}
.brand svg{fill:none;stroke:var(--blue);stroke-width:2}
.context{padding-left:.875rem;border-left:1px solid var(--rule);color:var(--muted)}
.bar nav{display:flex;gap:.25rem;margin-left:auto;align-self:stretch}
.bar nav a{display:flex;align-items:center;gap:.4rem;min-height:2.75rem;padding:0 .625rem;color:var(--muted);font-weight:550;text-decoration:none;outline-offset:-4px;white-space:nowrap}
.bar nav a:hover,.bar nav a[aria-current]{color:var(--text)}
.bar nav a[aria-current]{box-shadow:inset 0 -2px var(--blue)}
.foot{padding:1.25rem var(--gutter) 2rem;border-top:1px solid var(--rule);color:var(--muted);font-size:.8125rem}`;

const PIECES = `
.heading{display:flex;flex-wrap:wrap;align-items:flex-start;justify-content:space-between;gap:.75rem 1.5rem}
.above,.above code{margin-bottom:.2rem;padding:0;background:none;color:var(--muted)}
.meta,.actions,.chips,.end{display:flex;flex-wrap:wrap;align-items:center;gap:.375rem .625rem}
.meta{margin-top:.5rem;color:var(--muted);font-size:.875rem}
.tag::before{content:"#"}
.lead{max-width:52rem;margin-top:.875rem;font-size:1rem}
.lead:empty{display:none}
.columns{display:grid;grid-template-columns:minmax(0,5fr) minmax(0,6fr);gap:0 2.5rem;align-items:start}
.badge{display:inline-block;padding:0 .5rem;border:1px solid color-mix(in srgb,var(--ink) 35%,transparent);border-radius:1rem;background:var(--tint);color:var(--ink);font:600 .75rem/1.25rem var(--sans);white-space:nowrap}
.card,.callout{padding:.75rem 1rem;border:1px solid var(--rule);border-radius:var(--radius);background:var(--page)}
.card:target{border-color:var(--blue);box-shadow:0 0 0 1px var(--blue)}
.callout{border-color:color-mix(in srgb,var(--ink) 40%,transparent);background:var(--tint)}
.callout pre{background:var(--page)}
main>.callout{margin-top:1.25rem}
.card-head{display:flex;flex-wrap:wrap;align-items:baseline;gap:.125rem .625rem}
.end{margin-left:auto;gap:.375rem}
.steps,.stack,.rows,.chips,.timeline{padding:0;list-style:none}
.steps>*+*,.stack>*+*{margin-top:.625rem}
.steps>li:nth-child(n+51){content-visibility:auto;contain-intrinsic-size:auto 14rem}
.bullets,.prose ul,.prose ol{padding-left:1.25rem}
.bullets>*+*{margin-top:.25rem}
.bullets ::marker{color:var(--faint)}
.copy code{user-select:all}
.copy span{display:inline-block}
.facts{display:grid;grid-template-columns:fit-content(40%) minmax(0,1fr);gap:.25rem 1.25rem;font-size:.875rem}
.facts dt{min-width:4.5rem;color:var(--muted)}
.block-label{margin-bottom:.125rem;color:var(--muted);font-size:.75rem;font-weight:600}
.output pre{max-height:26rem;overflow:auto;border:1px solid var(--rule);background:none}
.output pre code{white-space:pre}
.data{width:100%;border:1px solid var(--rule);border-radius:var(--radius);border-spacing:0;background:var(--page);font-size:.875rem;overflow-wrap:break-word}
.data th,.data td{padding:.5rem .75rem;text-align:left;vertical-align:baseline}
.data th{color:var(--muted);font-size:.75rem;font-weight:600}
.data td{border-top:1px solid var(--rule)}
.data td:last-child{overflow-wrap:anywhere}
.graph{overflow-x:auto;border-radius:10px}
.graph svg{display:block;max-width:100%;height:auto}
.group{margin:1.125rem 0 .375rem;color:var(--muted);font-size:.8125rem}
.rows{border:1px solid var(--rule);border-radius:var(--radius);background:var(--page)}
.rows:empty{display:none}
.rows>li{position:relative;display:flex;flex-wrap:wrap;align-items:baseline;gap:0 .75rem;padding:.55rem 1rem}
.rows>li:nth-child(n+51),.rows:nth-of-type(n+21)>li{content-visibility:auto;contain-intrinsic-size:auto 2.7rem}
.rows>li+li{border-top:1px solid var(--rule)}
.rows>li:hover,.rows>li:focus-within{background:var(--blue-tint)}
.rows a{color:var(--text);font-weight:600;text-decoration:none}
.rows a::after{content:"";position:absolute;inset:0}
.rows code,.rows p{color:var(--muted)}
.rows .badge{margin-left:auto}
.rows p{flex-basis:100%;min-width:0;overflow:hidden;font-size:.875rem;text-overflow:ellipsis;white-space:nowrap}
.empty{padding:2.5rem 1rem;border:1px dashed var(--faint);border-radius:var(--radius);color:var(--muted);text-align:center}
.search{margin-top:1rem}
.search input{width:100%;padding:.6rem .875rem;border:1px solid var(--muted);border-radius:var(--radius);background:var(--page);color:inherit;font:1rem/1.5 var(--sans)}
::placeholder{color:var(--muted)}
.timeline>li{position:relative;display:grid;grid-template-columns:5rem minmax(0,1fr);gap:0 1.75rem;padding-bottom:.75rem}
.timeline>li::before{content:"";position:absolute;left:calc(5.875rem - 1px);top:1rem;bottom:-1rem;width:2px;background:var(--rule)}
.timeline>li:last-child::before{display:none}
.timeline>li::after{content:"";position:absolute;left:calc(5.875rem - 5px);top:.9rem;width:10px;height:10px;border-radius:50%;background:var(--ink);box-shadow:0 0 0 3px var(--canvas)}
.timeline time{color:var(--muted);font-size:.8125rem;white-space:nowrap}
.timeline>li>time{padding-top:.6rem;text-align:right}
.timeline>li>time b{display:block;font-weight:600}
.event{padding-top:.5rem}
.said{display:flex;align-items:baseline;gap:.625rem}
.said span{min-width:0;white-space:pre-wrap}
.card .said{font-size:.875rem}
.said:is(.red,.orange,.violet) span{color:var(--ink)}`;

const MEDIA = `
@media (max-width:60rem){.columns{grid-template-columns:minmax(0,1fr)}}
@media screen and (max-width:36rem){
main{padding-top:1.25rem}
h1{font-size:1.375rem}
.card,.callout,.rows>li{padding-inline:.75rem}
.rows>li>a{flex-basis:100%}
.rows code{flex:1}
.graph svg{min-width:30rem}
.end{margin-left:0}
.facts{column-gap:.75rem}
.data,.data tbody,.data tr,.data td{display:block;overflow-wrap:anywhere}
.data thead,.data td:empty{display:none}
.data tr{padding:.5rem .75rem}
.data tr+tr{border-top:1px solid var(--rule)}
.data td{padding:.1rem 0;border:0}
.timeline>li{display:block;padding-left:1.25rem}
.timeline>li::before{left:4px}
.timeline>li::after{left:0;top:.45rem}
.timeline>li>time b{display:inline}
.event{padding-top:0}
}
@media print{
:root{--gutter:0;--canvas:#fff;font-size:12px;print-color-adjust:exact;-webkit-print-color-adjust:exact}
.bar nav,.search,.actions{display:none}
.output pre{max-height:none}
.output pre code{white-space:pre-wrap}
.graph,.callout,.steps>li,tr{break-inside:avoid}
.graph svg{max-height:23cm;width:auto}
h2,.card-head,.block-label{break-after:avoid}
.rows>li,.steps>li{content-visibility:visible!important}
}`;

/** The style of every page, graphs included. Paper is always light. */
export const pageStylesheet = (): string =>
  [
    variables(PALETTE, "#f8f9fb", "#f0f2f5"),
    `@media screen and (prefers-color-scheme:dark){${variables(DARK_PALETTE, "#090c11", "#1a2029")}}`,
    BASE,
    PIECES,
    ...TONES.map((tone) => `.${tone}{--ink:var(--${tone});--tint:var(--${tone}-tint)}`),
    MEDIA,
    graphStylesheet().replace("@media (", "@media screen and ("),
  ].join("\n");
