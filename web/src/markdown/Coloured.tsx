import "./colours.css";

import { toJsxRuntime } from "hast-util-to-jsx-runtime";
import { common, createLowlight } from "lowlight";
import { memo, type ReactNode } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";

const lowlight = createLowlight(common);

export default memo(function Coloured({ language, text }: { language: string; text: string }) {
  if (!lowlight.registered(language)) return <code>{text}</code>;
  const tree = lowlight.highlight(language, text);
  return <code>{toJsxRuntime(tree, { Fragment, jsx, jsxs }) as ReactNode}</code>;
});
