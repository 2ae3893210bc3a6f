import { Text, Textarea } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { t } from "@/i18n";
import { formatDuration } from "@/i18n/format";
import { Fold } from "@/ui/Fold";
import { Form } from "@/ui/Form";
import { Verbatim } from "@/ui/Verbatim";

import { callTool, type ServerTool } from "./servers";

const BLANKS: Record<string, unknown> = {
  number: 0,
  integer: 0,
  boolean: false,
  array: [],
  object: {},
};

/** The required arguments, each with an empty value of its type. */
function skeleton({ parameters }: ServerTool): string {
  const { required, properties } = parameters as {
    required?: unknown;
    properties?: Record<string, { type?: string } | undefined>;
  };
  const names = Array.isArray(required) ? required.map(String) : [];
  const entries = names.map((name) => [name, BLANKS[properties?.[name]?.type ?? ""] ?? ""]);
  return JSON.stringify(Object.fromEntries(entries), null, 2);
}

export function TryTool({ serverId, tool }: { serverId: string; tool: ServerTool }) {
  const [text, setText] = useState(() => skeleton(tool));
  const calling = useMutation({
    mutationFn: async () =>
      callTool(serverId, { tool: tool.name, arguments: JSON.parse(text) as Record<string, never> }),
    meta: { showsError: true },
  });
  const result = calling.data;
  const time = formatDuration(result?.ms ?? 0);
  return (
    <Form saving={calling} onSubmit={calling.mutate} action={t("Call it")}>
      <Text size="sm" style={{ whiteSpace: "pre-line" }}>
        {tool.description}
      </Text>
      <Fold label={t("Its schema")}>
        <Verbatim text={JSON.stringify(tool.parameters, null, 2)} />
      </Fold>
      <Textarea
        label={t("Arguments, as JSON")}
        description={t("This is a real call, with whatever effects the tool has.")}
        styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
        spellCheck={false}
        autosize
        minRows={3}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      {result && (
        <Verbatim
          label={result.ok ? t("Result, in {{time}}", { time }) : t("The tool reported an error")}
          text={result.output}
        />
      )}
    </Form>
  );
}
