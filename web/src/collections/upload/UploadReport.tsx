import { Alert, Button, Progress, Stack, Text } from "@mantine/core";
import { CircleAlert, Info } from "lucide-react";

import { t } from "@/i18n";

import { dismissReport, isSending, upload, useUploads } from "./queue";

const NAMED = 5;

export function UploadReport({ collectionId }: { collectionId: string }) {
  const uploads = useUploads(collectionId);
  const { total, tried, passedOver, failures } = uploads;
  const closable = {
    withCloseButton: true,
    closeButtonLabel: t("Close"),
    onClose: () => dismissReport(collectionId),
  };
  return (
    <>
      {isSending(uploads) && (
        <Stack gap={6} role="status">
          <Text size="sm">
            {t("Uploading: {{tried}} of {{total}} sent. Keep this tab open.", { tried, total })}
          </Text>
          <Progress value={Math.max(3, (100 * tried) / total)} animated aria-label={t("Upload")} />
        </Stack>
      )}
      {failures.length > 0 && (
        <Alert
          color="red"
          icon={<CircleAlert />}
          title={t("{{count}} files were not uploaded", { count: failures.length })}
          {...closable}
        >
          <Stack gap={4} align="flex-start">
            {failures.slice(0, NAMED).map(({ path, reason }) => (
              <Text key={path} size="sm">
                <b>{path}</b>: {reason}
              </Text>
            ))}
            <Button
              size="xs"
              variant="default"
              mt={4}
              onClick={() => upload(collectionId, failures)}
            >
              {t("Try again")}
            </Button>
          </Stack>
        </Alert>
      )}
      {passedOver > 0 && (
        <Alert color="gray" icon={<Info />} p="xs" {...closable}>
          {t("{{count}} hidden or system files were passed over.", { count: passedOver })}
        </Alert>
      )}
    </>
  );
}
