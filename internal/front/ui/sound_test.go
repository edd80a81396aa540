package ui_test

import (
	"fmt"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"romgraft/internal/emu/megadrive"
	"romgraft/internal/front/ui"
	"romgraft/internal/front/ui/uitest"
	"romgraft/internal/mod/game/gametest"
)

// eavesdrop records each piece of sound that the page queues, and the number of samples in romgraft's last answer.
const eavesdrop = `(() => {
	const node = AudioBufferSourceNode.prototype, { start, stop } = node, realShow = showFrame;
	window.pieces = [];
	window.stillQueued = () => pieces.filter((p) => !p.stopped && p.end > p.context.currentTime + 0.001).length;
	node.start = function (when) { this.end = when + this.buffer.duration; pieces.push(this); start.call(this, when); };
	node.stop = function () { this.stopped = true; stop.call(this); };
	showFrame = (frame) => { window.samplesSent = frame.sound.length; realShow(frame); };
})()`

// pitch is the frequency of the last 30 pieces, from the times at which each rises through its mean.
const pitch = `(() => {
	let periods = 0, seconds = 0;
	for (const { buffer } of pieces.slice(-30)) {
		const wave = buffer.getChannelData(0), mean = wave.reduce((a, b) => a + b) / wave.length;
		const rises = [...wave.keys()].filter((i) => wave[i - 1] < mean && wave[i] >= mean);
		periods += rises.length - 1;
		seconds += (rises.at(-1) - rises[0]) / buffer.sampleRate;
	}
	return periods / seconds;
})()`

func expectBetween(b uitest.Browser, what, expression string, low, high float64) {
	b.Helper()
	got, err := strconv.ParseFloat(b.Eval(expression), 64)
	uitest.Must(b.T, err)
	if inside := got >= low && got <= high; !inside {
		b.Errorf("%s is %v, not from %v to %v", what, got, low, high)
	}
}

func TestThePagePlaysTheGamesSound(t *testing.T) {
	rom := filepath.Join(t.TempDir(), "tone.bin")
	uitest.Command(t, gametest.Tiny{}, "asm", "--cpu", "68000", filepath.Join("testdata", "tone.s"), "-o", rom)
	b := uitest.Open(t, ui.Start{Image: rom}, gametest.Tiny{})
	b.Eval(eavesdrop)
	expectNote := func(when string) {
		b.Until("pieces.length > 35 + " + b.Eval("pieces.length"))
		expectBetween(b, "the pitch "+when, pitch, 438, 443)
	}
	const silent = "!play.speaker.isOn && !stillQueued()"

	b.Click("#tab-play")
	b.Click("#power")
	expectNote("at the start")
	expectBetween(b, "the page's sample rate", "SAMPLE_RATE", megadrive.SampleRate, megadrive.SampleRate)
	b.Look("sound")

	b.Press("o")
	b.Until(silent + ` && samplesSent === 0 && isRunning() && !$("#sound").checked`)
	b.Click("#sound")
	expectNote("after the sound was off")

	b.Press(kb.Escape)
	b.Until(silent + " && !isRunning()")
	b.Press(kb.Escape)
	expectNote("after a pause")

	b.Eval(`Object.defineProperty(document, "hidden", { value: true, configurable: true }), announce("visibilitychange"), delete document.hidden`)
	b.Until(silent + " && !isRunning()")
	b.Click("#power")
	expectNote("after a restart")

	// Tab pauses the game, and passes the three buttons. Sound that is turned off there stays off when the game goes on.
	b.Press(kb.Tab + kb.Tab + kb.Tab + kb.Tab + " ")
	b.Until(`document.activeElement.labels[0].innerText.trim() === "Sound" && !$("#sound").checked`)
	b.Click("#pause")
	b.Until(silent + " && samplesSent === 0 && isRunning()")
}

// simulation plays two minutes into a Speaker whose sound card runs at some multiple of the right speed. The game
// stalls for some seconds halfway, or else at intervals. It counts the breaks in the sound, and gives the longest queue and the last piece's lead.
const simulation = `((cardSpeed, stall, every) => {
	const result = { breaks: -1, longest: 0, lead: 0 };
	let end = -1, due = 0;
	function start(when) {
		if (Math.abs(when - end) > 1e-9) result.breaks++;
		end = when + this.buffer.length / SAMPLE_RATE;
		result.lead = when - card.currentTime;
		result.longest = Math.max(result.longest, end - card.currentTime);
	}
	const card = {
		state: "running", currentTime: 0,
		createBuffer: (_, length) => ({ length, getChannelData: () => [] }),
		createBufferSource: () => ({ start, connect() {}, stop() {} }),
	};
	const speaker = new Speaker(card);
	for (let refresh = 0; refresh < 120 * 60; refresh++) {
		const seconds = 1 / 60 + ((every ? refresh % every === every - 1 : refresh === 60 * 60) ? stall : 0);
		card.currentTime += seconds * cardSpeed;
		due = framesDue(due, seconds, 59.92, speaker);
		const frames = Math.round(due);
		due -= frames;
		speaker.play(new Int16Array(2 * 801 * frames));
	}
	return result;
})`

func TestSoundStaysInStep(t *testing.T) {
	b := uitest.Open(t, ui.Start{}, gametest.Tiny{})
	for _, c := range []struct{ cardSpeed, stall, breaks float64 }{{1, 0, 0}, {1.005, 0, 0}, {0.995, 0, 0}, {1, 0.02, 0}, {1, 3, 1}} {
		b.Eval(fmt.Sprintf("window.result = %s(%v, %v)", simulation, c.cardSpeed, c.stall))
		expectBetween(b, fmt.Sprintf("%+v: the number of breaks", c), "result.breaks", c.breaks, c.breaks)
		expectBetween(b, fmt.Sprintf("%+v: the longest queue", c), "result.longest", 0.05, 0.151)
		expectBetween(b, fmt.Sprintf("%+v: the lead at the end", c), "result.lead", 0.025, 0.075)
	}
	// A busy computer stalls for 90 ms in each second. The lead grows to cover that, so few of the 120 stalls are heard.
	b.Eval(fmt.Sprintf("window.result = %s(1, 0.09, 60)", simulation))
	expectBetween(b, "the number of breaks on a busy computer", "result.breaks", 1, 4)
	expectBetween(b, "the longest queue on a busy computer", "result.longest", 0.1, 0.301)
}
