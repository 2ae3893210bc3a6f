import type { ElementContent } from "hast";
import { lazy, Suspense, type ComponentProps } from "react";
import type { ExtraProps } from "react-markdown";

import { CopyIcon } from "@/ui/CopyIcon";

import classes from "./Markdown.module.css";
import { Maths } from "./Maths";

const Coloured = lazy(() => import("./Coloured"));

export function CodeBlock({ node, children }: ComponentProps<"pre"> & ExtraProps) {
  const code = node?.children[0];
  if (code?.type !== "element") return <pre>{children}</pre>;
  const text = textOf(code);
  const language = /language-([^\s,]+)/.exec(String(code.properties.className))?.[1];
  if (language === "math") return <Maths tex={text} displayed />;
  // A marked passage matters more than colours.
  const unmarked = code.children.every((child) => child.type === "text");
  return (
    <div className={classes.code}>
      <div className={classes.codeBar}>
        <span>{language}</span>
        <CopyIcon text={text} />
      </div>
      <pre tabIndex={0}>
        <Suspense fallback={children}>
          {language && unmarked ? <Coloured language={language} text={text} /> : children}
        </Suspense>
      </pre>
    </div>
  );
}

function textOf(node: ElementContent): string {
  if (node.type === "element") return node.children.map(textOf).join("");
  return node.type === "text" ? node.value : "";
}
