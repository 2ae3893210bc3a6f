import { Stack } from "@mantine/core";

import { Prometheus } from "./Prometheus";
import { TraceExport } from "./TraceExport";

export default function Monitoring() {
  return (
    <Stack gap="lg">
      <TraceExport />
      <Prometheus />
    </Stack>
  );
}
