import type { Metadata } from "next";
import "./style.css";

export const metadata: Metadata = { title: "Fernway support", icons: "data:," };

export default function RootLayout({ children }: LayoutProps<"/">) {
  return (
    <html lang="en">
      <body>{children}</body>
    </html>
  );
}
