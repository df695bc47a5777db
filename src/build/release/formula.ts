import { description, license } from "../../../package.json";
import { VERSION } from "../../base/version";
import { NOTICES_FILE } from "./notices";
import { archiveName, type Release } from "./release";

const SYSTEMS = { darwin: "on_macos", linux: "on_linux" };
const PROCESSORS = { arm64: "on_arm", x64: "on_intel" };

/** The Homebrew formula. */
export function renderFormula(release: Release): string {
  const downloads = Object.entries(SYSTEMS).flatMap(([os, block]) => {
    const archives = release.archives.filter(({ target }) => target.os === os);
    if (archives.length === 0) return [];
    const lines = archives.flatMap(({ target, sha256 }) => [
      `    ${PROCESSORS[target.cpu]} do`,
      `      url "${release.url}/v${VERSION}/${archiveName(target)}"`,
      `      sha256 "${sha256}"`,
      "    end",
    ]);
    return [[`  ${block} do`, ...lines, "  end"].join("\n")];
  });
  return `class Keepsake < Formula
  desc "${description.replace(/^A l/, "L")}"
  homepage "${release.url.replace(/\/releases\/download$/, "")}"
  version "${VERSION}"
  license "${license}"

${downloads.join("\n\n")}

  def install
    bin.install "keepsake"
    doc.install "${NOTICES_FILE}"
    generate_completions_from_executable(bin/"keepsake", "completions")
  end

  def caveats
    "To connect your agents, run: keepsake install"
  end

  test do
    ENV["KEEPSAKE_HOME"] = (testpath/"store").to_s
    assert_match version.to_s, shell_output("#{bin}/keepsake --version")
    system bin/"keepsake", "memorize", "Deploys", "Staging is released every Friday"
    assert_match "Friday", shell_output("#{bin}/keepsake recall staging")
  end
end
`;
}
