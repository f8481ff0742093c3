// Plays Re-Pair's steps. Position s shows the text once rule s is made; position 0, as it was read.

import { html, scrollPageTo, svg, whenSized } from "../../../kit/browser/dom.js";
import { buttonList } from "../../../kit/browser/focus.js";
import { player } from "../../../kit/browser/player.js";
import { saveButtons } from "../../../kit/browser/save.js";
import { say } from "../../../kit/browser/speech.js";
import { count } from "../../../kit/browser/wording.js";
import { aboutCompression, aboutMerges, aboutPairs } from "./captions.js";
import { drawContest, drawCurve, drawStrip } from "./charts.js";
import { stage } from "./stage.js";
import { storyteller } from "./story.js";

const STEP_MS = 1800;

export default function draw(root, data, { send, memory, isFile }) {
  if (memory.jump !== data.jump.number) {
    Object.assign(memory, { jump: data.jump.number, position: data.jump.step, isPlaying: false, quiz: null, isArriving: data.jump.step > 0 });
  }
  const story = storyteller(data);
  const stepAt = (number) => data.steps[number - 1 - data.first];
  const last = isFile ? data.steps.length : data.nRules;
  const goTo = (rule) => {
    controls.pause();
    memory.isArriving = true;
    controls.seek(rule);
  };
  const inspect = (rule) => {
    if (isFile) return goTo(rule);
    send({ step: memory.position, rule });
    scrollPageTo("grammar-phrases-top");
  };
  let merging, isDragging = false, isFetching = false;

  const text = stage(data, inspect);
  const contest = svg("svg", { role: "group", "aria-label": "The leading pairs" });
  const curve = svg("svg", { role: "img" });
  const strip = svg("svg", { role: "img", "aria-label": "Where the pair occurs" });
  const headline = html("div", { class: "headline" });
  const [source, length] = [html("span", { class: "source muted" }), html("span", { class: "length" })];
  const contestTitle = html("b");
  const rules = html("div", { class: "rules", ...buttonList("Rules") });
  const controls = player({
    last, interval: STEP_MS, show,
    label: (position) => `Step ${count(position)} of ${count(last)}`,
    describe: () => headline.firstChild.textContent,
    settled: (step) => isDragging || isFetching || send({ step }),
  });
  const jump = html("input", {
    type: "number", min: 0, max: last, placeholder: "Go to rule", "aria-label": "Go to rule",
    onchange: () => {
      if (jump.value === "") return;
      const rule = Math.round(jump.valueAsNumber);
      jump.value = "";
      if (jump.matches(":focus")) controls.element.querySelector(".play").focus({ preventScroll: true });
      goTo(rule);
    },
  });
  const quizButton = html("button", { disabled: !data.nRules, onclick: toggleQuiz }, "Guess the next pair");
  controls.element.append(jump, quizButton);
  const slider = controls.element.querySelector("[type=range]");
  slider.addEventListener("pointerdown", () => (isDragging = true));
  for (const name of ["pointerup", "pointercancel"]) {
    slider.addEventListener(name, () => {
      isDragging = false;
      if (root.classList.contains("waiting")) show(memory.position);
    });
  }

  const moment = () => ({
    position: memory.position, isAsking: Boolean(memory.quiz?.isAsking), units: data.units, subject: data.subject,
    sentence: headline.firstChild.textContent, source: source.textContent,
  });
  const titled = (title, extra) => html("div", { class: "row title" }, title, extra);
  const body = html("div", { class: "body" },
    html("div", { class: "column" }, text.element,
      titled(source, [html("div", { class: "strip" }, strip), saveButtons("merges", () => text.figure, () => aboutMerges(moment()))])),
    html("div", { class: "column" },
      titled(contestTitle, saveButtons("pairs", () => contest, () => aboutPairs(moment()))), html("div", { class: "contest" }, contest),
      titled(length, saveButtons("compression", () => curve, () => aboutCompression(moment()))), html("div", { class: "compression" }, curve)),
    html("div", { class: "column" }, titled(html("b", {}, "Rules"), html("span", { class: "muted" }, "click one")), rules));
  root.append(controls.element, headline, body);

  function toggleQuiz() {
    controls.pause();
    memory.quiz = memory.quiz ? null : { isAsking: true, right: 0, asked: 0 };
    show(memory.position);
    say(headline.firstChild.textContent);
  }

  /** In a quiz, stepping forward shows the answer and then asks again. */
  function show(position, previous) {
    const { quiz } = memory, isNext = position === previous + 1;
    if (quiz && previous !== undefined && position !== previous) {
      const wasAsking = quiz.isAsking;
      quiz.isAsking = !(isNext && wasAsking);
      if (quiz.isAsking) quiz.guess = undefined;
      if (isNext && !wasAsking) return controls.seek(previous);
    }
    memory.position = position;
    clearTimeout(merging);
    quizButton.setAttribute("aria-pressed", Boolean(quiz));
    drawCurve(curve, data.curve, position);
    const isAsking = quiz?.isAsking && position < last;
    const number = isAsking ? position + 1 : position;
    const step = stepAt(number);
    const isLoaded = step !== undefined || (number === 0 && data.first === 0);
    root.classList.toggle("waiting", !isLoaded);
    root.dataset.step = isLoaded ? position : "";
    if (!isLoaded) return fetchSteps(position, number);

    const passage = data.passages[step?.passage ?? 0];
    const [, left] = data.curve.find(([at]) => at === position), start = data.curve[0][1];
    length.replaceChildren(html("b", {}, `${count(left)} symbols`), html("span", { class: "muted" }, ` ${start ? Math.round((100 * left) / start) : 100}%`));
    listRules(position);
    source.replaceChildren(...story.whereabouts(passage, !isAsking && step).flat());
    drawStrip(strip, step && !isAsking ? step.strip : [], passage.source === null ? undefined : passage.start / data.nTokens);
    contestTitle.textContent = isAsking ? "Pick a pair" : "Most frequent pairs";
    const rows = !step ? [] : isAsking ? story.answers(step) : story.contest(step, quiz?.guess);
    const before = { step: number - 1 }, after = isAsking ? before : { step: position, fresh: position };
    drawContest(contest, rows, {
      onPick: ({ pair }) => answer(pair, step),
      onHover: (row) => merging || text.show(passage, row ? { ...before, pair: row.pair } : after, { duration: 150, isQuiet: !row }),
    });
    tell(isAsking ? ["Which pair of neighbours now occurs most often?"] : step ? story.headline(position, step, quiz?.guess) : story.opening(), isAsking);

    merging = undefined;
    const isAnimated = step && !isAsking && !isDragging && (isNext || memory.isArriving);
    memory.isArriving = false;
    if (!isAnimated) return text.show(passage, after, { duration: position === previous - 1 ? 250 : 0 });
    const beat = STEP_MS / 3 / controls.element.querySelector("select").value;
    text.show(passage, { ...before, pair: step.leaders[0] }, { duration: beat / 3 });
    merging = setTimeout(() => {
      merging = undefined;
      text.show(passage, after, { duration: beat * 0.8, isQuiet: true });
    }, beat);
  }

  function tell(sentence, isAsking) {
    const { quiz, position } = memory;
    const next = quiz && position < last && html("button", { class: "primary", onclick: forward }, isAsking ? "Show the answer" : "Next pair");
    const score = quiz?.asked > 0 && html("span", { class: "muted score" }, `${quiz.right} of ${quiz.asked} right`);
    const hadFocus = headline.contains(root.getRootNode().activeElement);
    headline.replaceChildren(html("span", { class: "sentence" }, sentence), ...[score, next].filter(Boolean));
    if (hadFocus && next) next.focus();
  }

  function forward() {
    controls.pause();
    controls.seek(memory.position + 1);
  }

  function answer(pair, step) {
    Object.assign(memory.quiz, { guess: pair, asked: memory.quiz.asked + 1 });
    if (pair[2] === step.leaders[0][2]) memory.quiz.right++;
    forward();
    headline.querySelector("button")?.focus({ preventScroll: true });
  }

  /** Playing waits for the steps, and the view is drawn anew when they come. */
  function fetchSteps(step, needs) {
    headline.replaceChildren(html("span", { class: "sentence" }, `Step ${count(step)} …`));
    if (isDragging) return;
    memory.isPlaying ||= controls.element.querySelector(".play").textContent === "Pause";
    controls.pause();
    isFetching = memory.isArriving = true;
    send({ step, needs });
  }

  function listRules(position) {
    const made = data.rules.slice(0, position - data.firstListed).map((pair, i) => {
      const rule = data.firstListed + i + 1, name = story.pairText(pair);
      return html("button", { class: rule === position ? "rule marked" : "rule", title: name, onclick: () => inspect(rule) },
        html("b", {}, `R${rule}`), html("bdi", {}, name), html("span", { class: "muted" }, count(pair[2])));
    });
    rules.replaceChildren(...(made.length ? made.reverse() : [html("p", { class: "muted" }, "None yet.")]));
  }

  let isFirst = true;
  const stopSizing = whenSized(body, () => {
    text.forget();
    if (!isFirst) return show(memory.position);
    isFirst = false;
    controls.seek(memory.position);
  });
  const resuming = memory.isPlaying && setTimeout(() => {
    memory.isPlaying = false;
    if (memory.position < data.nRules) controls.play();
  }, STEP_MS / (memory.speed ?? 1));
  const speed = controls.element.querySelector("select");
  speed.value = memory.speed ?? 1;
  speed.addEventListener("change", () => (memory.speed = speed.value));

  return () => {
    clearTimeout(merging);
    clearTimeout(resuming);
    stopSizing();
    controls.remove();
  };
}
