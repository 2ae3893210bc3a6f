import { plugged, type Setup, type SetupProps } from "@/shell/features";
import { Plugged } from "@/shell/Plugged";

import { CollectionPicker } from "./CollectionPicker";
import { LanguagePicker } from "./LanguagePicker";
import { ModePicker } from "./ModePicker";
import { PinPicker } from "./PinPicker";

export function SetupControls({ value, onChange }: SetupProps) {
  const change = (part: Partial<Setup>) => onChange?.({ ...value, ...part });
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
      <Plugged parts={plugged("setupControls")} given={{ value, onChange }} />
      <LanguagePicker
        value={value.language ?? null}
        disabled={!onChange}
        onChange={(language) => change({ language })}
      />
    </>
  );
}
