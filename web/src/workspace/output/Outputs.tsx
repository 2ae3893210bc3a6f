import { Image, Text, useComputedColorScheme } from "@mantine/core";
import { memo, useState } from "react";

import { t } from "@/i18n";

import type { Ending, Output } from "../sandbox";
import classes from "./Outputs.module.css";
import { overwritten } from "./printed";

export const Outputs = memo(function Outputs({ outputs }: { outputs: readonly Output[] }) {
  return outputs.map((output, index) => <One key={index} output={output} />);
});

function One({ output }: { output: Output }) {
  switch (output.type) {
    case "stream":
      return <Printed text={overwritten(output.text)} alarming={output.name === "stderr"} />;
    case "error":
      return <Printed text={output.traceback || `${output.name}: ${output.message}`} alarming />;
    case "display":
      if (output.image)
        return (
          <Image
            src={output.image}
            alt={output.text || t("Chart")}
            w="auto"
            maw="100%"
            bg="white"
            my={4}
          />
        );
      if (output.html) return <Framed key={output.html} html={output.html} />;
      return <Printed text={output.text} />;
  }
}

function Printed({ text, alarming }: { text: string; alarming?: boolean }) {
  return (
    <pre className={classes.printed} data-alarming={alarming || undefined}>
      {text}
    </pre>
  );
}

const FRAME_STYLE = `
  body { margin: 0; font: 12.5px/1.5 system-ui, sans-serif }
  table, th, td { border: 0; border-collapse: collapse }
  th, td { padding: 3px 10px; border-bottom: 1px solid #8884; text-align: right; white-space: nowrap }`;

/** HTML such as a data frame's. It may run no script and load nothing, so it can be measured. */
function Framed({ html }: { html: string }) {
  const [height, setHeight] = useState(60);
  const head = `<!doctype html>
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
    <meta name="color-scheme" content="${useComputedColorScheme()}"><style>${FRAME_STYLE}</style>`;
  return (
    <iframe
      className={classes.frame}
      title={t("Output")}
      sandbox="allow-same-origin"
      srcDoc={head}
      height={height}
      onLoad={({ currentTarget }) => {
        const body = currentTarget.contentDocument?.body;
        body?.replaceChildren(inert(html));
        setHeight((body?.scrollHeight ?? 200) + 18);
      }}
    />
  );
}

/** No policy stops a browser from connecting to a host ahead of time, so what prompts that goes. */
function inert(html: string): DocumentFragment {
  const template = document.createElement("template");
  template.innerHTML = html;
  const all = (selector: string) => template.content.querySelectorAll(selector);
  all("base, link, meta, script, iframe, frame, object, embed").forEach((each) => each.remove());
  all("a, area").forEach((link) => link.removeAttribute("href"));
  return template.content;
}

/** Why a run stopped early, and what else the sandbox has to say of it. */
export function Remarks({ ending: { stopped, notes } }: { ending: Ending }) {
  return [stopped, ...notes].filter(Boolean).map((remark) => (
    <Text key={remark} size="xs" c="dimmed">
      {remark}
    </Text>
  ));
}
