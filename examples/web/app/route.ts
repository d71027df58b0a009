import { redirect } from "next/navigation";
import { connection } from "next/server";

/** Each visit starts a chat with an address of its own, so that a reload keeps it. */
export async function GET() {
  await connection();
  redirect(`/chat/${crypto.randomUUID()}`);
}
