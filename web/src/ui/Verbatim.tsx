import { Code, Text } from "@mantine/core";

/** Text exactly as it is, such as a tool's arguments or output. */
export function Verbatim({ label, text }: { label?: string; text: string }) {
  return (
    <div>
      {label && (
        <Text size="xs" c="dimmed" mb={4}>
          {label}
        </Text>
      )}
      <Code
        block
        tabIndex={0}
        mah={280}
        bg="var(--surface)"
        style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}
      >
        {text}
      </Code>
    </div>
  );
}
