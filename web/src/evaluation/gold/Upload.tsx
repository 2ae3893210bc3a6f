import { Button, FileButton } from "@mantine/core";
import { Upload as UploadIcon } from "lucide-react";
import { useRef } from "react";

interface Props {
  label: string;
  loading: boolean;
  /** A gold set's file, and the images that it names. */
  onChoose: (files: File[]) => void;
}

export function Upload({ label, loading, onChoose }: Props) {
  const reset = useRef<() => void>(null);
  const choose = (files: File[]) => {
    if (files.length) onChoose(files);
    reset.current?.(); // Or the same file, once mended, couldn't be chosen again.
  };
  return (
    <FileButton
      multiple
      accept=".yaml,.yml,.jsonl,.json,image/*"
      resetRef={reset}
      onChange={choose}
    >
      {(props) => (
        <Button variant="default" leftSection={<UploadIcon />} loading={loading} {...props}>
          {label}
        </Button>
      )}
    </FileButton>
  );
}
