const CODE = /(?<fence>`{3,}|~{3,})[^]*?(?:\k<fence>|$)|(?<ticks>`+)[^\n]*?\k<ticks>|\\[\\$]/;
const DISPLAY = /\$\$(?<dollars>[^]+?)\$\$|\\\[(?<brackets>[^]+?)\\\]/;
// Pandoc's rule, so that prices stay text: no space inside a dollar sign, and no digit after.
const INLINE =
  /\\\((?<round>.+?)\\\)|(?<![\w$])\$(?<dollar>[^\s$`](?:[^\n$`]*[^\s$`\\])?)\$(?![\w${(])/;
const ANY = new RegExp([CODE, DISPLAY, INLINE].map(({ source }) => source).join("|"), "g");
/** Without any of these, `\[1\]` is a pair of escaped brackets. */
const MATHEMATICAL = /[\\^_=+<>\n]/;

/** Rewrites the four ways in which models mark a formula as the one that remark-math reads. */
export function withDoubleDollars(text: string): string {
  let written = "";
  let at = 0;
  for (const { 0: whole, index, groups = {} } of text.matchAll(ANY)) {
    const { dollars, brackets, round, dollar } = groups;
    const displayed = dollars ?? (brackets && MATHEMATICAL.test(brackets) ? brackets : undefined);
    const formula = (displayed ?? round ?? dollar)?.trim();
    if (!formula) continue;
    written += text.slice(at, index);
    at = index + whole.length;
    const margin = text.slice(text.lastIndexOf("\n", index) + 1, index);
    const alone = /^[\s>]*$/.test(margin) && /^[ \t]*(\r?\n|$)/.test(text.slice(at));
    written +=
      displayed && alone
        ? `$$\n${margin}${formula.replace(/^>+\s*|\s*\n[\s>]*$/g, "")}\n${margin}$$`
        : `$$${formula.replace(/\s*\n\s*/g, " ")}$$`;
  }
  return written + text.slice(at);
}
