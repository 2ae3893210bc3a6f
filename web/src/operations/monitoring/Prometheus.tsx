import { Button, Group, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";

import { api, body } from "@/api/client";
import { t } from "@/i18n";
import { formatTime } from "@/i18n/format";
import { CopyIcon } from "@/ui/CopyIcon";
import { askFirst } from "@/ui/dialogs";
import { Loaded } from "@/ui/Loaded";
import { Section } from "@/ui/Section";
import { Verbatim } from "@/ui/Verbatim";

const KEY = ["scrape-token"];
const ROUTE = "/api/operations/scrape-token";

function jobFor(token: string) {
  return `- job_name: stepwell
  scheme: ${location.protocol.slice(0, -1)}
  metrics_path: /api/metrics
  authorization: {credentials: ${token}}
  static_configs: [{targets: ["${location.host}"]}]`;
}

export function Prometheus() {
  const query = useQuery({ queryKey: KEY, queryFn: () => body(api.GET(ROUTE)) });
  const renewing = useMutation({
    mutationFn: () => body(api.POST(ROUTE)),
    meta: { refreshes: [KEY] },
  });
  const revoking = useMutation({
    mutationFn: () => api.DELETE(ROUTE),
    onSuccess: () => renewing.reset(),
    meta: { refreshes: [KEY] },
  });
  const ask = (action: string, onConfirm: () => void) => () =>
    askFirst({
      title: action,
      consequence: t("Whatever uses the present token stops getting metrics."),
      action,
      onConfirm,
    });
  const renew = () => renewing.mutate();
  const job = renewing.data && jobFor(renewing.data.token);
  return (
    <Section
      title="Prometheus"
      description={t("A scrape token opens the metrics, and nothing else.")}
    >
      {job && (
        <Verbatim
          label={t("Add this under scrape_configs. The token is shown only now.")}
          text={job}
        />
      )}
      <Loaded query={query}>
        {({ created_at }) => (
          <Group gap="xs">
            <Text size="sm" c="dimmed" flex="1 1 12rem">
              {created_at
                ? t("The token was made on {{time}}.", { time: formatTime(created_at) })
                : t("There is no token yet.")}
            </Text>
            {job && <CopyIcon text={job} />}
            {created_at && (
              <Button
                variant="default"
                onClick={ask(t("Revoke the token"), () => revoking.mutate())}
              >
                {t("Revoke the token")}
              </Button>
            )}
            <Button
              loading={renewing.isPending}
              onClick={created_at ? ask(t("Make a new token"), renew) : renew}
            >
              {t("Make a new token")}
            </Button>
          </Group>
        )}
      </Loaded>
    </Section>
  );
}
