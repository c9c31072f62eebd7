import { session } from "../api/session.ts";
import { currentPanel } from "./panels.ts";
import { RehearsalNotice } from "./rehearsal-notice.tsx";
import { Sidebar } from "./sidebar.tsx";
import { SignIn } from "./sign-in.tsx";

export function App() {
  if (!session.value) return <SignIn />;
  const { id, View } = currentPanel.value;
  return (
    <div class="shell">
      <Sidebar session={session.value} />
      <main>
        {session.value.setup.model === null && <RehearsalNotice />}
        <View key={id} session={session.value} />
      </main>
    </div>
  );
}
