import { CloseButton, Text } from "@mantine/core";
import { Download, Eye, History } from "lucide-react";
import { lazy, Suspense, type ReactNode } from "react";

import type { StoredFile } from "@/api/files";
import { t } from "@/i18n";
import { formatBytes } from "@/i18n/format";
import { useOpenPane } from "@/shell/panes";
import { CrashGuard } from "@/ui/CrashGuard";
import { openDialog } from "@/ui/dialogs";
import { IconButton } from "@/ui/IconButton";
import { Loading } from "@/ui/Loaded";

import { IN_PROJECT, nameOf } from "../files/paths";
import { useDownload } from "../files/useDownload";
import { useHere } from "../place";
import classes from "../Workspace.module.css";
import { kindOf } from "./kinds";
import { NoPreview } from "./NoPreview";
import { Picture } from "./Picture";
import { Versions } from "./Versions";

const ArtifactPreview = lazy(async () => ({
  default: (await import("@/artifacts/ArtifactPreview")).ArtifactPreview,
}));
const Notebook = lazy(() => import("../notebook/Notebook"));
const TextFile = lazy(() => import("./TextFile"));

const MOST_SHOWN_BYTES = 20_000_000;

interface Props {
  file: StoredFile;
  onClose: () => void;
  /** Buttons before its name. */
  children: ReactNode;
}

export function OpenFile({ file, onClose, children }: Props) {
  const place = useHere();
  const downloading = useDownload(place.folder, file.path);
  const showVersions = () => openDialog(file.path, <Versions place={place} file={file} />, "lg");
  const openPane = useOpenPane();
  // Documents are previewed only in a conversation's own folder.
  const kind = place.folder.holder === "conversations" && kindOf(file.path).name;
  if (kind === "office")
    return (
      <Suspense fallback={<Loading p="md" />}>
        <ArtifactPreview conversationId={place.folder.id} file={file} onBack={onClose} />
      </Suspense>
    );
  return (
    <section className={classes.column} aria-label={file.path}>
      <div className={classes.bar}>
        {children}
        <Text size="sm" fw={600} pl={6} truncate title={file.path}>
          {nameOf(file.path)}
        </Text>
        <Text size="xs" c="dimmed" flex="1 0 auto" px={6}>
          {formatBytes(file.size)}
        </Text>
        {kind === "page" && (
          <IconButton
            icon={Eye}
            label={t("Preview")}
            onClick={() => openPane("artifacts", file.path)}
          />
        )}
        <IconButton icon={History} label={t("Versions")} onClick={showVersions} />
        <IconButton
          icon={Download}
          label={t("Download")}
          loading={downloading.isPending}
          onClick={() => downloading.mutate(file.version)}
        />
        <CloseButton aria-label={t("Close")} onClick={onClose} />
      </div>
      <div className={classes.body}>
        <CrashGuard>
          <Suspense fallback={<Loading p="md" />}>
            <Content file={file} />
          </Suspense>
        </CrashGuard>
      </div>
    </section>
  );
}

function Content({ file }: { file: StoredFile }) {
  const { folder, conversationId } = useHere();
  const kind = kindOf(file.path).name;
  if (file.size > MOST_SHOWN_BYTES)
    return <NoPreview file={file} reason={t("It is too large to show here.")} />;
  if (kind === "image") return <Picture file={file} />;
  if (kind === "notebook" && conversationId) {
    const path = (folder.holder === "projects" ? IN_PROJECT : "") + file.path;
    return <Notebook key={path} conversationId={conversationId} path={path} file={file} />;
  }
  return <TextFile file={file} />;
}
