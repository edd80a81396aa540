// Command disc times a build of a 3.5 GB disc beside cp, and the commands that
// read only a part of it. The disc is the PAL stand-in's files, and one large file of random bytes.
//
//	go run ./bench/disc
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

func main() {
	parent, rounds := flag.String("dir", "", "a folder with 11 GB free (default: the temporary one)"), flag.Int("rounds", 5, "runs, of which the median counts")
	flag.Parse()
	if err := run(*parent, *rounds); err != nil {
		log.Fatal(err)
	}
}

func run(parent string, rounds int) error {
	dir, err := os.MkdirTemp(parent, "bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	program := filepath.Join(dir, "romgraft")
	if out, err := exec.Command("go", "build", "-o", program, "romgraft/cmd/romgraft").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	if err := makeDisc(dir, program); err != nil {
		return err
	}
	jobs := []string{
		"cp big.iso out", "romgraft build big.iso --mod lmaster-max -o out", "romgraft build big.iso --mod lmaster-max --patch out.xdelta",
		"romgraft build big.iso --mod lmaster-max --dry-run", "romgraft dis big.iso judgeKegaKind", "romgraft prove big.iso injury-row", "romgraft prove big.iso",
	}
	times, peaks := make([][]time.Duration, len(jobs)), make([]int, len(jobs))
	for range rounds { // in turns, so that a drift of the machine falls on all alike
		for i, job := range jobs {
			took, peak, err := timed(dir, strings.Fields(strings.Replace(job, "romgraft", "./romgraft", 1)))
			if err != nil {
				return err
			}
			times[i], peaks[i] = append(times[i], took), max(peaks[i], peak)
		}
	}
	median := func(i int) float64 { return slices.Sorted(slices.Values(times[i]))[rounds/2].Seconds() }
	fmt.Printf("%-62s %8s %6s %9s\n", "warm cache, no sync", "seconds", "of cp", "peak MiB")
	for i, job := range jobs {
		fmt.Printf("%-62s %8.2f %6.2f %9d\n", job, median(i), median(i)/median(0), peaks[i]>>10)
	}
	return nil
}

// timed runs a command under GNU time, and returns its peak memory in KiB. The last one's output is gone before it starts.
func timed(dir string, args []string) (time.Duration, int, error) {
	if err := os.RemoveAll(filepath.Join(dir, "out")); err != nil {
		return 0, 0, err
	}
	command := exec.Command("time", append([]string{"-f", "%M", "-o", "peak"}, args...)...)
	command.Dir = dir
	start := time.Now()
	if out, err := command.CombinedOutput(); err != nil {
		return 0, 0, fmt.Errorf("%v: %w: %s", args, err, out)
	}
	took := time.Since(start)
	text, err := os.ReadFile(filepath.Join(dir, "peak"))
	if err != nil {
		return 0, 0, err
	}
	peak, err := strconv.Atoi(strings.TrimSpace(string(text)))
	return took, peak, err
}

// makeDisc has genisoimage put the filler first, so that the game's files lie beyond 2 GiB.
func makeDisc(dir, program string) error {
	const size = 3_540_000_000
	for _, args := range [][]string{{program, "standin", "lmast-pal", "-o", "small.iso"}, {program, "disc", "extract", "small.iso", "-o", "files"}} {
		if _, _, err := timed(dir, args); err != nil {
			return err
		}
	}
	filler, err := os.Create(filepath.Join(dir, "files", "AAA.BIN"))
	if err != nil {
		return err
	}
	_, err = io.CopyN(filler, rand.NewChaCha8([32]byte{}), size)
	if err := errors.Join(err, filler.Close()); err != nil {
		return err
	}
	_, _, err = timed(dir, []string{"genisoimage", "-quiet", "-o", "big.iso", "files"})
	return errors.Join(err, os.Remove(filler.Name()), exec.Command("sync").Run())
}
