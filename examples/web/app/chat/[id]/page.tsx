import { Suspense } from "react";
import { Chat } from "@/components/chat";

export default function Page({ params }: PageProps<"/chat/[id]">) {
  return (
    <Suspense>
      {params.then(({ id }) => (
        <Chat id={id} />
      ))}
    </Suspense>
  );
}
