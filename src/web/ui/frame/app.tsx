import type { ComponentChildren, VNode } from "preact";
import { useEffect, useErrorBoundary } from "preact/hooks";

import { Command, Empty, Problem } from "../parts/states";
import { Toast } from "./actions";
import { isShutOut, refusalOf, requestProject } from "./api";
import { reload, useLoad } from "./loading";
import { address, param } from "./router";
import { ScopeContext, scopeOf } from "./scope";
import { Shortcuts } from "./shortcuts";
import { Sidebar } from "./sidebar";
import { CurrentView } from "./views";

export function App(): VNode | null {
  const { pathname } = address.use();
  // The empty name stands for the folder that keepsake was started in.
  const { data, error } = useLoad("GET /projects", { project: "" });
  useEffect(() => {
    // Agents go on working while the page is out of sight.
    document.addEventListener("visibilitychange", () => document.hidden || reload());
  }, []);

  if (isShutOut.use()) return <ShutOut />;
  if (!data)
    return error ? (
      <main class="alone">
        <Problem error={error} onRetry={reload} />
      </main>
    ) : null;
  const scope = scopeOf(data, param("project"));
  requestProject.id = scope.project.id;
  return (
    <ScopeContext value={scope}>
      <div class="frame">
        <button class="button skip" onClick={() => document.querySelector("h1")?.focus()}>
          Skip to content
        </button>
        <Sidebar />
        <main>
          <Guard key={`${scope.project.id} ${scope.all} ${pathname}`}>
            <CurrentView path={pathname} />
          </Guard>
        </main>
      </div>
      <Shortcuts />
      <Toast />
    </ScopeContext>
  );
}

/** A view that fails leaves the way to the others open. */
function Guard({ children }: { children: ComponentChildren }): VNode {
  const [error] = useErrorBoundary();
  return error ? (
    <div class="page">
      <Problem error={refusalOf(error)} />
    </div>
  ) : (
    <>{children}</>
  );
}

function ShutOut(): VNode {
  return (
    <main class="alone">
      <Empty icon="lock" title="Open the link from your terminal">
        <p>
          Only your own browser may see what keepsake remembers. The link that this command prints lets it in,
          and you need it only once.
        </p>
        <Command>keepsake www</Command>
      </Empty>
    </main>
  );
}
