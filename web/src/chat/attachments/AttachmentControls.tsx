import type { Attachments } from "@/api/conversations";

import { CollectionPicker } from "./CollectionPicker";
import { ModePicker } from "./ModePicker";
import { PinPicker } from "./PinPicker";

interface Props {
  value: Attachments;
  /** Absent for those who may look but not choose. */
  onChange?: (value: Attachments) => void;
}

export function AttachmentControls({ value, onChange }: Props) {
  const change = (part: Partial<Attachments>) => onChange?.({ ...value, ...part });
  const searches = value.collections.length > 0;
  return (
    <>
      <CollectionPicker
        value={value.collections}
        disabled={!onChange}
        onChange={(collections) => change({ collections })}
      />
      {searches && (
        <ModePicker
          value={value.retrieval_mode}
          disabled={!onChange}
          onChange={(retrieval_mode) => change({ retrieval_mode })}
        />
      )}
      {(searches || value.pins.length > 0) && (
        <PinPicker
          collections={value.collections}
          value={value.pins}
          disabled={!onChange}
          onChange={(pins) => change({ pins })}
        />
      )}
    </>
  );
}
