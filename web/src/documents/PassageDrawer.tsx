import { Drawer } from "@mantine/core";

import PassageViewer, { type Passage } from "./PassageViewer";

export default function PassageDrawer({
  passage,
  onClose,
}: {
  passage: Passage;
  onClose: () => void;
}) {
  return (
    <Drawer.Root opened onClose={onClose} position="right" size="lg" padding={0}>
      <Drawer.Overlay />
      <Drawer.Content aria-label={passage.path}>
        <Drawer.Body h="100%">
          <PassageViewer passage={passage} onClose={onClose} />
        </Drawer.Body>
      </Drawer.Content>
    </Drawer.Root>
  );
}
