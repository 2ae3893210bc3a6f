import { Badge, Button, Group, Stack, Text } from "@mantine/core";
import { useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";

import { FILES, readFile, revertFile, versionList, type StoredFile } from "@/api/files";
import { useUserName } from "@/api/instance";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { formatBytes, formatTime } from "@/i18n/format";
import { closeDialog } from "@/ui/dialogs";
import { Fold } from "@/ui/Fold";
import { IconButton } from "@/ui/IconButton";
import { Loaded } from "@/ui/Loaded";
import { ShowMore } from "@/ui/ShowMore";
import { Verbatim } from "@/ui/Verbatim";

import { useDownload } from "../files/useDownload";
import type { Place } from "../place";
import { decode } from "./text";

const MOST_SHOWN_BYTES = 200_000;

interface Props {
  place: Place;
  file: StoredFile;
}

export function Versions({ place, file }: Props) {
  const versions = useInfiniteQuery({ ...versionList(place.folder, file.path), staleTime: 0 });
  return (
    <Stack gap="sm">
      <Loaded query={versions}>
        {(loaded) =>
          loaded.map((version, index) => (
            <Version
              key={version.number}
              place={place}
              file={file}
              version={version}
              current={!index}
            />
          ))
        }
      </Loaded>
      <ShowMore query={versions} />
    </Stack>
  );
}

function Version({
  place,
  file,
  version,
  current,
}: Props & { version: Schemas["FileVersion"]; current: boolean }) {
  const { number, size, author, created_at } = version;
  const name = t("Version {{n}}", { n: number });
  const person = useUserName(author);
  const by = { agent: t("The agent"), sandbox: t("A command") }[author] ?? person;
  const downloading = useDownload(place.folder, file.path);
  const reverting = useMutation({
    mutationFn: () => revertFile(place.folder, file.path, number),
    onSuccess: closeDialog,
    meta: { refreshes: [FILES] },
  });
  return (
    <Group role="group" aria-label={name} gap={4} wrap="nowrap" align="flex-start">
      <Stack flex={1} miw={0}>
        <Fold label={name} note={`${by} · ${formatTime(created_at)} · ${formatBytes(size)}`}>
          <Glance place={place} file={{ ...file, version: number, size }} />
        </Fold>
      </Stack>
      {current && (
        <Badge color="gray" mt={4} flex="none">
          {t("Current")}
        </Badge>
      )}
      {!current && place.writable && (
        <Button
          size="xs"
          variant="default"
          flex="none"
          loading={reverting.isPending}
          onClick={() => reverting.mutate()}
        >
          {t("Restore")}
        </Button>
      )}
      <IconButton
        icon={Download}
        label={t("Download")}
        onClick={() => downloading.mutate(number)}
      />
    </Group>
  );
}

function Glance({ place, file: { id, path, version, size } }: Props) {
  const query = useQuery({
    queryKey: ["file glance", id, version],
    queryFn: async () =>
      size > MOST_SHOWN_BYTES
        ? null
        : decode(await (await readFile(place.folder, path, version)).arrayBuffer()),
  });
  return (
    <Loaded query={query}>
      {(decoded) =>
        decoded ? (
          <Verbatim text={decoded.text} />
        ) : (
          <Text size="sm" c="dimmed">
            {t("No preview")}
          </Text>
        )
      }
    </Loaded>
  );
}
