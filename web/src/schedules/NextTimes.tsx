import { List, Text } from "@mantine/core";

import { fromNow, inZone } from "./words";

export function NextTimes({ times, timezone }: { times: readonly string[]; timezone: string }) {
  return (
    <List size="sm" listStyleType="none" spacing={2} p={0}>
      {times.map((time) => (
        <List.Item key={time}>
          {inZone(time, timezone)}{" "}
          <Text span inherit c="dimmed">
            · {fromNow(time)}
          </Text>
        </List.Item>
      ))}
    </List>
  );
}
