import { ImageOff } from "lucide-react";
import { memo, type ComponentProps } from "react";
import ReactMarkdown, { type Components, type Options } from "react-markdown";
import remarkCjkFriendly from "remark-cjk-friendly";
import remarkGfm from "remark-gfm";
import remarkMath from "remark-math";

import { t } from "@/i18n";

import { remarkBreakTags } from "./breaks";
import { CodeBlock } from "./CodeBlock";
import { withDoubleDollars } from "./formulas";
import { NEW_TAB, safeAddress } from "./links";
import classes from "./Markdown.module.css";
import { Maths } from "./Maths";

interface Props {
  text: string;
  plugins?: Options["rehypePlugins"];
  components?: Components;
  /** Whether to typeset formulas. That rewrites the text, so positions in it no longer hold. */
  maths?: boolean;
}

// One tilde means "about" far more often than it strikes text out.
const SYNTAX: NonNullable<Options["remarkPlugins"]> = [
  [remarkGfm, { singleTilde: false }],
  remarkCjkFriendly,
  remarkBreakTags,
];
const WITH_MATHS: Options["remarkPlugins"] = [
  ...SYNTAX,
  [remarkMath, { singleDollarTextMath: false }],
];

const SAFE: Components = {
  a: Link,
  code: ({ className, children }) =>
    className?.includes("math-inline") ? (
      <Maths tex={children as string} />
    ) : (
      <code>{children}</code>
    ),
  img: UnloadedImage,
  pre: CodeBlock,
  table: ({ children }) => (
    <div className={classes.table} tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
};

/** Markdown from a model or a file. HTML in it shows as text, and it makes the browser load nothing. */
export const Markdown = memo(function Markdown({ text, plugins, components, maths }: Props) {
  return (
    <div className={classes.prose}>
      <ReactMarkdown
        remarkPlugins={maths ? WITH_MATHS : SYNTAX}
        rehypePlugins={plugins}
        components={{ ...SAFE, ...components }}
        urlTransform={safeAddress}
      >
        {maths ? withDoubleDollars(text) : text}
      </ReactMarkdown>
    </div>
  );
});

function Link({ href, children }: ComponentProps<"a">) {
  if (!href) return children;
  return (
    <a href={href} title={href} {...NEW_TAB}>
      {children}
    </a>
  );
}

/** Fetching an image would tell its host whatever the model put in the address. */
function UnloadedImage({ alt, src }: ComponentProps<"img">) {
  return (
    <span className={classes.image} title={src}>
      <ImageOff /> {alt || t("Image not loaded")}
    </span>
  );
}
