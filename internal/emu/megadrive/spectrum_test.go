package megadrive

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
)

// Two recordings are compared in windows of 171 ms that overlap by half. docs/testing.md states the method.
const (
	windowSamples = 8192
	// A spectrum has bins 5.9 Hz apart. These are the ones for 59 Hz and 7 kHz.
	lowestBin, highestBin = 10, 1200
	// A window that is quieter than this in both recordings, as a root mean square, holds no music.
	quiet = 100.0
)

// tolerance says how much two recordings may differ in any window.
type tolerance struct {
	// What a bin holds beyond factor times the other recording's level there is foreign. It may be this share of the window.
	factor, foreign float64
	decibels        float64
}

// Voices that share a frequency strengthen or cancel each other, depending on the very sample at which each starts. No two
// emulators agree on that, so an ensemble is given more room than a voice by itself.
func solo() tolerance { return tolerance{factor: 1.5, foreign: 0.15, decibels: 1} }
func ensemble(foreign float64) tolerance {
	return tolerance{factor: 3, foreign: foreign, decibels: 3.5}
}

// recording holds samples, left and right in turn.
type recording []int16

func (r recording) length() int { return len(r) / 2 }

// spectrum holds each speaker's amplitudes, as root mean squares.
type spectrum [2][highestBin - lowestBin]float64

func (r recording) spectrumAt(fft *fourier.FFT, start int) (s spectrum) {
	const hannPower = 3.0 / 8
	wave := make([]float64, windowSamples)
	for side := range s {
		for i := range wave {
			wave[i] = float64(r[2*(start+i)+side]) * (1 - math.Cos(2*math.Pi*float64(i)/windowSamples)) / 2
		}
		for i, value := range fft.Coefficients(nil, wave)[lowestBin:highestBin] {
			s[side][i] = cmplx.Abs(value) / windowSamples * math.Sqrt(2/hannPower)
		}
	}
	return s
}

// beyond returns the amplitude of all that s holds above factor times the level of other, in the same bin or one beside it.
func (s *spectrum) beyond(other *spectrum, factor float64) float64 {
	power := 0.0
	for side := range s {
		for i, level := range s[side] {
			excess := max(level-factor*slices.Max(other[side][max(i-1, 0):min(i+2, len(s[side]))]), 0)
			power += excess * excess
		}
	}
	return math.Sqrt(power / 2)
}

func (s *spectrum) loudness() float64 { return s.beyond(s, 0) }

// lagBehind returns how many samples later than in r the same music comes in other, up to a second either way. It lines up
// the rises and falls in loudness from start to end.
func (r recording) lagBehind(other recording, start, end int) int {
	const block = 96
	changes := func(r recording) []float64 {
		changes, before := make([]float64, r.length()/block), 0.0
		for i := 1; i < len(changes); i++ {
			level := 0.0
			for j := 2 * i * block; j < 2*(i+1)*block; j++ {
				level += math.Abs(float64(r[j]) - float64(r[j-2]))
			}
			changes[i], before = level-before, level
		}
		return changes
	}
	ours, theirs := changes(r), changes(other)
	best, bestLag := 0.0, 0
	for lag := -SampleRate / block; lag <= SampleRate/block; lag++ {
		sum := 0.0
		for i := max(start/block, -lag); i < min(end/block, len(theirs)-lag); i++ {
			sum += ours[i] * theirs[i+lag]
		}
		if sum > best {
			best, bestLag = sum, lag
		}
	}
	return bestLag * block
}

// difference is the worst that was found in any window, and the difference in loudness over all of them.
type difference struct {
	allowed                    tolerance
	foreign, decibels, overall float64
	foreignAt, decibelsAt      float64 // in seconds
	heard, windows             int
}

func (d difference) inTune() bool { return d.foreign <= d.allowed.foreign }

func (d difference) matches() bool {
	const overallDecibels = 0.5
	return d.inTune() && d.decibels <= d.allowed.decibels && math.Abs(d.overall) <= overallDecibels
}

func (d difference) String() string {
	return fmt.Sprintf("%.0f %% is foreign at %.2f s; the loudness differs by %.2f dB at %.2f s, and by %+.2f dB overall; %d of %d windows hold music",
		100*d.foreign, d.foreignAt, d.decibels, d.decibelsAt, d.overall, d.heard, d.windows)
}

// compare finds how a part of r differs from the same music in other, where that comes lag samples later.
func (r recording) compare(other recording, start, end, lag int, allowed tolerance) difference {
	d, fft := difference{allowed: allowed}, fourier.NewFFT(windowSamples)
	var ourPower, theirPower float64
	for at := start; at+windowSamples <= end; at += windowSamples / 2 {
		ours, theirs := r.spectrumAt(fft, at), other.spectrumAt(fft, at+lag)
		ourLoudness, theirLoudness := ours.loudness(), theirs.loudness()
		d.windows++
		if max(ourLoudness, theirLoudness) < quiet {
			continue
		}
		d.heard++
		ourPower, theirPower = ourPower+ourLoudness*ourLoudness, theirPower+theirLoudness*theirLoudness
		seconds := float64(at+windowSamples/2) / SampleRate
		if foreign := max(ours.beyond(&theirs, allowed.factor)/ourLoudness, theirs.beyond(&ours, allowed.factor)/theirLoudness); foreign > d.foreign {
			d.foreign, d.foreignAt = foreign, seconds
		}
		if decibels := math.Abs(20 * math.Log10(ourLoudness/theirLoudness)); decibels > d.decibels {
			d.decibels, d.decibelsAt = decibels, seconds
		}
	}
	d.overall = 10 * math.Log10(ourPower/theirPower)
	return d
}
