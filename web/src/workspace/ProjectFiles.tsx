import { Paper } from "@mantine/core";

import { FileBrowser } from "./FileBrowser";

interface Props {
  projectId: string;
  readOnly?: boolean;
}

export default function ProjectFiles({ projectId, readOnly }: Props) {
  return (
    <Paper withBorder display="flex" h="max(24rem, 68dvh)" style={{ overflow: "hidden" }}>
      <FileBrowser place={{ folder: { holder: "projects", id: projectId }, writable: !readOnly }} />
    </Paper>
  );
}
