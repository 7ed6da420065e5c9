import { Button, Code, Dialog } from "@/ui";

type Props = { title: string; description: string; secret: string; onClose: () => void };

/** A key or a link that the server shows only once. */
export function Secret({ secret, ...dialog }: Props) {
  return (
    <Dialog {...dialog}>
      <Code value={secret} copy />
      <div className="row end">
        <Button variant="primary" onClick={dialog.onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
