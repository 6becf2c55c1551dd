// Files that a plan names: asking for one that is missing, and offering one that has been corrected.
import { go } from "../../present/web/address.js";
import { tr } from "../../present/web/data.js";
import { html } from "../../present/web/dom.js";
import { editor } from "../../present/web/editor.js";
import { button, note, row, span } from "../../present/web/widgets.js";
import { draft, draftFolder, hasMistakes, request } from "./draft.js";
import { ask, closeDialog, filePicker, once, showDialog, uploadTogether } from "./shell.js";

let lacking = { question: null, files: [] };

// A map's tilesets may come with it, and the chosen file may have any name.
async function supplyFile({ link, name }, chosen) {
  const stored = await uploadTogether(chosen, draftFolder());
  const suffix = name.slice(name.lastIndexOf(".")).toLowerCase();
  await request("relink", { link, stored: stored.find((file) => file.toLowerCase().endsWith(suffix)) ?? stored[0] });
}

export function missingFileBanners() {
  // A campaign's plans are chosen in its phases, and it may name shipped files.
  if (draft.file === null || draft.isCampaign || !hasMistakes()) return [];
  const question = JSON.stringify([draft.file, editor.problems]);
  if (question !== lacking.question) {
    const own = { question, files: [] };
    lacking = own;
    ask("missing", { file: draft.file }).then(
      ({ missing }) => {
        own.files = missing;
        editor.drawPanels();
      },
      () => null,
    );
  }
  return lacking.files.map((file) =>
    html("div", { class: "missing", "data-key": file.link }, [
      span(tr("This plan needs the file {name}, which is not in the app's folder.", file)),
      filePicker(tr("Choose the file…"), null, (chosen) => supplyFile(file, chosen)),
    ]),
  );
}

// Tells whether any plan names a file like one of these.
export async function offerToReaders(chosen, stored) {
  const answers = await Promise.all(chosen.map(({ name }, index) => ask("readers", { name, stored: stored[index] })));
  const uses = answers.flatMap(({ readers }, index) => readers.map((reader) => ({ ...reader, stored: stored[index] })));
  const plans = [...new Set(uses.map(({ file }) => file))];
  const useIn = async (file) => {
    closeDialog();
    for (const use of uses.filter((one) => one.file === file)) await ask("relink", use);
    go({ file });
  };
  if (plans.length) {
    showDialog(
      tr("Use {name}?", { name: [...new Set(uses.map((use) => use.stored))].join(", ") }),
      false,
      [],
      note(tr("These plans name a file of that name. Each keeps the file that it has, unless you choose it here.")),
      ...plans.map((file) =>
        row(
          button(
            tr("Use it in {file}", { file }),
            once("relink", () => useIn(file)),
          ),
        ),
      ),
    );
  }
  return plans.length > 0;
}
