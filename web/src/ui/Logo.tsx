import { Group, Text } from "@mantine/core";

export function Logo({ size = 26 }: { size?: number }) {
  return (
    <Group gap={size / 3} wrap="nowrap">
      <img src="/icon.svg" alt="" width={size} height={size} />
      <Text fw={650} fz={size * 0.66} lts="-0.02em">
        Stepwell
      </Text>
    </Group>
  );
}
