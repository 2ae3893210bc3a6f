import { Box } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { PanelLeftClose, PanelLeftOpen } from "lucide-react";
import { useState } from "react";

import { filesQuery, type StoredFile } from "@/api/files";
import { t } from "@/i18n";
import { Failure } from "@/ui/Failure";
import { IconButton } from "@/ui/IconButton";
import { Loading } from "@/ui/Loaded";
import { Split } from "@/ui/Split";

import { Explorer } from "./files/Explorer";
import { Here, type Place } from "./place";
import { OpenFile } from "./viewer/OpenFile";

/** For what others change. The agent's changes are read as each of its calls ends. */
const POLL_MS = 15_000;
const ROOM_FOR_BOTH = 500;

interface Props {
  place: Place;
  /** The path of a file to open at once. */
  first?: string;
}

export function FileBrowser({ place, first }: Props) {
  const files = useQuery({ ...filesQuery(place.folder), refetchInterval: POLL_MS });
  const { ref, width } = useElementSize();
  return (
    <Box ref={ref} flex={1} mih={0} miw={0}>
      {files.data ? (
        <Here value={place}>
          <Browsing files={files.data} first={first} roomy={width >= ROOM_FOR_BOTH} />
        </Here>
      ) : (
        <Box p="md">
          {files.error ? <Failure error={files.error} retry={files.refetch} /> : <Loading />}
        </Box>
      )}
    </Box>
  );
}

function Browsing({
  files,
  first,
  roomy,
}: {
  files: StoredFile[];
  first?: string;
  roomy: boolean;
}) {
  // By id, so that a file stays open when it is moved.
  const [chosen, setChosen] = useState<string[]>();
  const [wantsTree, setWantsTree] = useState<boolean>();
  const withTree = wantsTree ?? roomy;
  const open = (chosen ?? [first]).flatMap((key) =>
    files.filter((file) => file.kind === "file" && (chosen ? file.id : file.path) === key),
  );
  const ids = open.map(({ id }) => id);
  const show = (id: string, alongside = false) => {
    if (!ids.includes(id)) setChosen(alongside ? [...ids.slice(0, 1), id] : [id, ...ids.slice(1)]);
  };

  const [upper, lower] = open.map((file, index) => (
    <OpenFile
      key={file.id}
      file={file}
      onClose={() => setChosen(ids.filter((id) => id !== file.id))}
    >
      {index === 0 && (
        <IconButton
          icon={withTree ? PanelLeftClose : PanelLeftOpen}
          label={withTree ? t("Hide the list of files") : t("Show the list of files")}
          onClick={() => setWantsTree(!withTree)}
        />
      )}
    </OpenFile>
  ));
  const editors = (
    <Split
      name="editors"
      share={50}
      orientation="vertical"
      first={upper}
      second={lower}
      only={lower ? undefined : "first"}
    />
  );
  return (
    <Split
      name="files"
      share={32}
      first={<Explorer files={files} open={open} onOpen={show} />}
      second={editors}
      only={upper ? (withTree ? undefined : "second") : "first"}
    />
  );
}
