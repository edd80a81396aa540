package measure

import (
	"context"
	"maps"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"romgraft/internal/emu"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/lua/script"
)

// Builds that start from the same state play alike until something shows how they differ. So one of them, the leader, plays,
// and the others follow at no cost. A follower leaves when the console uses a byte that differs in its ROM, when the script reads
// a name that differs in its sym or param, or when the script uses a file. Those that are left at the end get the leader's result.
//
// A frame cannot be taken back, and neither can the script's work. So the leader makes a checkpoint of both now and then.
// Followers that leave in the same frame form a new leg, which starts from the last checkpoint, with its first build as the leader.

// leg is some builds that have played alike so far.
type leg struct {
	builds []int       // in order; the first leads
	from   *checkpoint // nil for the start
	// parted is the frames that had passed when they left their last leader. They may well part from each other just after.
	parted int
}

// checkpoint is a script that is about to advance a frame, and its console.
type checkpoint struct {
	script      *script.Bookmark
	progress    progress
	state       emu.State
	breakpoints map[int]breakpoint
}

const (
	// A checkpoint takes about as long as checkpointFrames frames, and one more for each valuesPerFrame Lua values.
	checkpointFrames, valuesPerFrame = 1, 1000
	minCheckpointGap                 = 16      // frames
	maxCheckpointValues              = 1 << 20 // A script that holds more gets no checkpoints, which would multiply its memory.
	// maxIdleAlarms is how often a guard may report builds that have left, before the leader moves to a console without it.
	maxIdleAlarms = 1000
)

// sharer plays one run of the script on many builds, leg by leg. It keeps its sandbox from one run to the next.
type sharer struct {
	job      *Job
	consoles *consoles
	relay    *relay
	player   *player
	fresh    *script.Bookmark // before the script is loaded
	names    []script.Names   // by build

	waiting []leg // in the order of their leaders, so that files are written in the order of the builds
	// handOver, if set, offers builds to another worker, which would play them from the start. It reports whether one took them.
	handOver func(builds []int) bool

	leg                  // the one that is playing, less the builds that have left
	leaving        []int // those that have left since the last frame began
	lastRest       int   // the frames that had passed then
	nextCheckpoint int
	idleAlarms     int
	framesRun      int64
}

// newSharer returns a sharer whose script has the further functions that define gives it.
func (j *Job) newSharer(ctx context.Context, maxFrames int, define func(*player)) *sharer {
	s := &sharer{job: j, relay: &relay{}}
	s.consoles = j.newConsoles(s.alarm)
	for _, build := range j.Builds {
		s.names = append(s.names, j.Experiment.namesOn(build))
	}
	onNames := func(same func(script.Names) bool) { s.part(func(build int) bool { return !same(s.names[build]) }) }
	p := j.newPlayer(ctx, j.Builds[0], s.relay, script.Options{OnNames: onNames}, maxFrames, nil)
	define(p)
	p.OnFile = func() { s.part(func(int) bool { return true }) }
	p.OnAdvance = s.atRest
	count := p.Before
	p.Before = func() error {
		if err := count(); err != nil {
			return err
		}
		s.framesRun++
		return s.dropGuard(ctx)
	}
	s.player, s.fresh = p, p.Bookmark(math.MaxInt)
	return s
}

// groupsAt takes a start state for each build, and returns the groups of builds that can set out together.
func (j *Job) groupsAt(starts []Start) (groups [][]int) {
	for build, start := range starts {
		i := slices.IndexFunc(groups, func(group []int) bool {
			return j.Builds[group[0]].Cartridge.WiredLike(j.Builds[build].Cartridge) && starts[group[0]].sameAs(start)
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], build)
	}
	return groups
}

func (s Start) sameAs(other Start) bool {
	a, isOurs := s.State.(*megadrive.State)
	b, isOursToo := other.State.(*megadrive.State)
	return isOurs && isOursToo && (a == b || s.identity == other.identity && a.SameAs(b))
}

// plan begins a run with a leg for each group of builds.
func (s *sharer) plan(groups [][]int) {
	s.waiting = nil
	for _, builds := range groups {
		s.waiting = append(s.waiting, leg{builds: builds})
	}
}

// startLeg makes the first waiting leg the present one, and puts its console in the state of its checkpoint, or else in start.
func (s *sharer) startLeg(ctx context.Context, start Start) error {
	s.leg, s.waiting = s.waiting[0], s.waiting[1:]
	s.builds = slices.Clone(s.builds)
	p, from := s.player, s.from
	if from == nil {
		from = &checkpoint{state: start.State}
	}
	p.progress = from.progress.detached()
	s.relay.history = start.history
	p.build = s.job.Builds[s.builds[0]]
	p.SetNames(s.names[s.builds[0]])
	s.lastRest, s.nextCheckpoint = p.frames, p.frames+minCheckpointGap
	return s.takeConsole(ctx, from.state, from.breakpoints)
}

// playLeg runs the script until its function ends, from the leg's checkpoint or else through begin.
// The caller looks at the result before it calls endLeg, since even that may show how builds differ.
func (s *sharer) playLeg(begin func() (lua.LValue, error)) (lua.LValue, error) {
	if s.from != nil {
		return s.player.Resume(s.from.script, s.player.function)
	}
	s.player.Rewind(s.fresh)
	return begin()
}

// endLeg returns the builds that stayed to the end of the leg.
func (s *sharer) endLeg() []int {
	s.queueLeavers()
	return s.builds
}

// takeConsole moves the script to the console that plays for just the builds that are left.
func (s *sharer) takeConsole(ctx context.Context, state emu.State, breakpoints map[int]breakpoint) error {
	s.idleAlarms = 0
	console, err := s.consoles.open(ctx, s.builds)
	if err != nil {
		return err
	}
	return s.relay.moveTo(console, state, breakpoints)
}

// dropGuard moves to another console if the present one is slowed by guarding for builds that have left.
func (s *sharer) dropGuard(ctx context.Context) error {
	if s.idleAlarms < maxIdleAlarms {
		return nil
	}
	state, err := s.relay.Save()
	if err != nil {
		return err
	}
	return s.takeConsole(ctx, state, s.relay.breakpoints)
}

// alarm is called when the console uses a byte that differs in a build.
func (s *sharer) alarm(build int) {
	if slices.Contains(s.builds, build) {
		s.part(func(follower int) bool { return follower == build })
	} else {
		s.idleAlarms++
	}
}

// part makes the followers leave that differ from the leader.
func (s *sharer) part(differs func(build int) bool) {
	for i := len(s.builds) - 1; i > 0; i-- {
		if differs(s.builds[i]) {
			s.leaving = append(s.leaving, s.builds[i])
			s.builds = slices.Delete(s.builds, i, i+1)
		}
	}
}

func (s *sharer) queueLeavers() {
	if s.leaving == nil {
		return
	}
	slices.Sort(s.leaving)
	s.waiting = append(s.waiting, leg{s.leaving, s.from, s.lastRest})
	slices.SortFunc(s.waiting, func(a, b leg) int { return a.builds[0] - b.builds[0] })
	s.leaving = nil
}

// atRest is called when the script asks for a frame.
func (s *sharer) atRest(L *lua.LState) {
	frames := s.player.frames
	s.queueLeavers()
	due := frames >= s.nextCheckpoint || frames == s.parted && frames > s.lastRest
	s.lastRest = frames
	if due && len(s.builds) > 1 && s.player.function != nil && script.CanResume(L) {
		s.makeCheckpoint()
	}
	if s.handOver != nil && len(s.waiting) > 0 {
		// A checkpoint serves only this sandbox. An idle worker does better to start again, if that repeats a small part.
		const smallPart = 4
		s.waiting = slices.DeleteFunc(s.waiting, func(l leg) bool { return l.parted*smallPart <= frames && s.handOver(l.builds) })
	}
}

func (s *sharer) makeCheckpoint() {
	p := s.player
	bookmark := p.Bookmark(maxCheckpointValues)
	state, err := s.relay.Save()
	if bookmark == nil || err != nil { // The last checkpoint still serves.
		s.nextCheckpoint = math.MaxInt
		return
	}
	s.from = &checkpoint{bookmark, p.detached(), state, maps.Clone(s.relay.breakpoints)}
	// Builds that leave repeat half a gap on average. With gaps that grow as this root does, that costs about as much as the checkpoints do.
	cost := checkpointFrames + float64(bookmark.Size())/valuesPerFrame
	s.nextCheckpoint = p.frames + max(minCheckpointGap, int(2*math.Sqrt(cost*float64(p.frames))))
}
