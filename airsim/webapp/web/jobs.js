// Work that takes time: starting it, its progress, and the orders that it offers.
import { tr } from "../../present/web/data.js";
import { html } from "../../present/web/dom.js";
import { editor } from "../../present/web/editor.js";
import { bold, button, iconButton, note, row, when } from "../../present/web/widgets.js";
import { draft, hasMistakes, request, settled } from "./draft.js";
import { ask, language, once, refreshLibrary, showMessage, showPage, showingRefusals } from "./shell.js";

const MILLISECONDS_BETWEEN_LOOKS = 300;
const awaited = new Set();
/** @type {Job[]} */
let jobs = [];
let watching = false;

const isBusy = (job) => ["running", "stopping"].includes(job.state);

/** @param {Job | LibraryEntry} progress */
export function runsPlayed({ done, total }) {
  return tr("Runs played: {done} of {total}.", {
    done: done.toLocaleString(language()),
    total: total.toLocaleString(language()),
  });
}

// A job's card goes once its page has been seen, unless it still has orders to offer.
/** @param {Job} job */
async function showReport(job) {
  showPage(job.title, job.page);
  if (!job.shares.length) await watchJobs({ dismiss: job.id });
}

export async function watchJobs(wish = {}) {
  const busyBefore = jobs.filter(isBusy).length;
  ({ jobs } = await ask("jobs", wish));
  if (jobs.filter(isBusy).length < busyBefore) await refreshLibrary();
  // A page opens by itself only for somebody who is still waiting for it.
  for (const job of jobs.filter((one) => !isBusy(one) && awaited.delete(one.id))) {
    const isWatched = document.querySelector(`[data-job="${job.id}"]`) && !document.querySelector("dialog[open]");
    if (job.page && isWatched) await showReport(job);
  }
  editor.drawPanels();
  if (jobs.some(isBusy) && !watching) {
    watching = true;
    setTimeout(
      showingRefusals(() => {
        watching = false;
        return watchJobs();
      }),
      MILLISECONDS_BETWEEN_LOOKS,
    );
  }
}

export async function startJob(kind, title, options, file = draft.file) {
  await settled();
  const job = await ask("start", { kind, title, file, options });
  jobs = [...jobs.filter((one) => one.id !== job.id), job];
  awaited.add(job.id);
  showMessage("");
  await Promise.all([watchJobs(), kind === "resume" && refreshLibrary()]);
}

/** @param {Job} job */
async function takeOffer(job, offer) {
  draft.flightsLeftOut = [];
  await request("take_orders", { job: job.id, offer });
  if (draft.flightsLeftOut.length)
    showMessage(
      tr("The plan no longer has these flights, so their orders were left out: {names}.", {
        names: draft.flightsLeftOut.join(", "),
      }),
    );
  await watchJobs();
}

/** @param {Job} job */
function offerRows(job) {
  if (job.file !== draft.file) return [note(tr("Open {file} to use its orders.", job))];
  const use = (words, offer) =>
    button(
      words,
      once("offer", () => takeOffer(job, offer)),
      { class: job.taken === null && !offer ? "primary" : "", "data-offer": offer, disabled: when(hasMistakes()) },
    );
  if (job.shares.length === 1) return [row(use(tr("Use these orders"), 0))];
  return [
    note(tr("No one plan is best. Choose among these by lot, so that the enemy cannot know which you will fly.")),
    ...job.shares.map((share, offer) =>
      row(
        use(tr("Use plan {number}", { number: offer + 1 }), offer),
        note(
          tr("{share} of the time", { share: share.toLocaleString(language(), { style: "percent" }) }) +
            (job.taken === offer ? ` · ${tr("taken")}` : ""),
        ),
      ),
    ),
  ];
}

/** @param {Job} job */
function jobCard(job) {
  const progress = !job.total ? "" : job.done < job.total ? runsPlayed(job) : tr("Writing the report…");
  const words = {
    running: progress,
    stopping: tr("Stopping…"),
    cancelled: `${tr("Cancelled.")} ${job.done < job.total ? progress : ""}`,
  }[job.state];
  return html(
    "div",
    { class: "card", "data-key": `job ${job.id}`, "data-job": job.id, "data-state": job.state },
    bold(job.title),
    isBusy(job)
      ? html("progress", job.done < job.total ? { value: job.done, max: job.total } : {})
      : iconButton(
          "remove",
          tr("Close"),
          showingRefusals(() => watchJobs({ dismiss: job.id })),
        ),
    words === undefined
      ? null
      : row(
          job.state === "running"
            ? button(
                tr("Cancel"),
                showingRefusals(() => watchJobs({ cancel: job.id })),
              )
            : null,
          note(words),
        ),
    job.shares.length ? offerRows(job) : [],
    job.state === "done"
      ? row(
          button(
            tr("The report"),
            showingRefusals(() => showReport(job)),
          ),
        )
      : null,
    job.errors.map((text) => html("p", { class: "mistake", role: "alert" }, text)),
  );
}

// The cards stay in sight however far the screen is scrolled, with the newest on top.
export function jobCards() {
  return html(
    "div",
    { class: "jobs", "data-key": "jobs" },
    jobs
      .filter((job) => !job.dismissed)
      .map(jobCard)
      .reverse(),
  );
}
