import { Button, Code, Group, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";

import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { formatTime } from "@/i18n/format";
import { CopyIcon } from "@/ui/CopyIcon";
import { askFirst } from "@/ui/dialogs";
import { Failure } from "@/ui/Failure";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";

import { removeWebhook, setWebhook, testWebhook, webhookQuery } from "./api";

const meta = { refreshes: [webhookQuery.queryKey] };

export function WebhookSettings() {
  const webhook = useQuery(webhookQuery);
  const [url, setUrl] = useInputState("");
  const saving = useMutation({ mutationFn: setWebhook, meta: { ...meta, showsError: true } });
  return (
    <Loaded query={webhook}>
      {({ host, last }) =>
        host ? (
          <Connected host={host} last={last} secret={saving.data?.secret} />
        ) : (
          <Form saving={saving} disabled={!url.trim()} onSubmit={() => saving.mutate(url)}>
            <TextInput
              label={t("Address")}
              description={t("All that reaches your inbox is also posted there, as signed JSON.")}
              placeholder="https://"
              type="url"
              value={url}
              onChange={setUrl}
            />
          </Form>
        )
      }
    </Loaded>
  );
}

interface Props {
  host: string;
  last?: Schemas["Delivery"] | null;
  secret?: string;
}

function Connected({ host, last, secret }: Props) {
  const testing = useMutation({ mutationFn: testWebhook, meta });
  const removing = useMutation({ mutationFn: removeWebhook, meta });
  const ask = () =>
    askFirst({
      title: t("Remove the webhook?"),
      consequence: t("Its address and signing secret are deleted."),
      action: t("Remove"),
      onConfirm: removing.mutate,
    });
  return (
    <Stack gap="sm">
      <Text size="sm">{t("Your inbox is posted to {{host}}.", { host })}</Text>
      {secret && (
        <div>
          <Text size="xs" c="dimmed">
            {t("The signing secret. It is shown only this once.")}
          </Text>
          <Group gap="xs" wrap="nowrap">
            <Code style={{ overflowWrap: "anywhere" }}>{secret}</Code>
            <CopyIcon text={secret} />
          </Group>
        </div>
      )}
      {last?.error && <Failure error={{ message: `${formatTime(last.at)}: ${last.error}` }} />}
      {last && !last.error && (
        <Text size="sm" c="dimmed" role="status">
          {t("Last delivered {{time}}", { time: formatTime(last.at) })}
        </Text>
      )}
      <Group justify="space-between">
        <Button variant="subtle" color="red" onClick={ask}>
          {t("Remove")}
        </Button>
        <Button variant="default" loading={testing.isPending} onClick={() => testing.mutate()}>
          {t("Send a test")}
        </Button>
      </Group>
    </Stack>
  );
}
