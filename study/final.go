package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/parsetune/parsetune/study/options"
	"github.com/parsetune/parsetune/study/worker"
)

// member is one of the final phase's trainings.
type member struct {
	Settings options.Values
	Slots    int
}

// trainFinal trains the winner long on all of TRAIN, several times where that pays, and delivers the best of it.
func trainFinal(ctx context.Context, l *lab) error {
	if err := l.planMembers(); err != nil {
		return err
	}
	members := l.state.Open.Members
	atOnce := max(1, l.slots(l.incumbent)/members[0].Slots)
	outcomes := make([]outcome, len(members))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i := range members {
		group.Go(func() (err error) {
			outcomes[i], err = l.trainMember(groupCtx, i, waves(len(members)-i, atOnce))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return l.deliver(ctx, outcomes)
}

func (l *lab) planMembers() error {
	if l.state.Open.Members != nil {
		return nil
	}
	members := []member{{l.incumbent, 1}}
	if isNeural(l.incumbent) {
		layout := l.layOut(l.incumbent, l.until-l.clock.now())
		members = slices.Repeat([]member{{l.incumbent, layout.slots}}, layout.members)
		// What won in short trials may lose in a long training, so up to half of the members keep the starting settings.
		for i := range int(math.Ceil((1 - l.allowance.fidelity()) * float64(len(members)/2))) {
			members[2*i+1].Settings = l.pinned(l.next.Origin)
		}
	}
	if err := cmp.Or(os.RemoveAll(l.folder.path(scratchDir)), l.keepEarlierModel()); err != nil {
		return err
	}
	return l.change(func(st *state) { st.Open.Members = members })
}

func (l *lab) scratch(name string, number int) string {
	return fmt.Sprintf("%s/%s%s-%d.%s", scratchDir, l.engine.name, roundSuffix(l.row.Round), number, name)
}

func (l *lab) memberTask(i int) worker.Task {
	m := l.state.Open.Members[i]
	task := worker.Task{
		Settings: m.Settings, Slots: m.Slots, Seed: l.seedFor("final %s %d", l.id, i),
		CheckpointEvery: clamp(l.state.Budget/15, time.Second, 2*time.Minute),
		AllData:         true, Deliverable: true, Report: true, KeepAbove: worker.KeepAny,
	}
	if l.validatesFinal() && isNeural(m.Settings) {
		task.Checks = l.checksFor(max(l.allowance.FinalWords, l.allowance.ConfirmWords), 8)
	}
	return task
}

// trainMember shares the time left with the waves of members after it. It ends sooner once it has had enough.
func (l *lab) trainMember(ctx context.Context, i, wavesLeft int) (outcome, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	task, checkpoint := l.memberTask(i), l.scratch("checkpoint", i)
	members := len(l.state.Open.Members)
	name := fmt.Sprintf("model %d of %d", i+1, members)
	_, missing := os.Stat(l.folder.path(l.scratch("model", i))) // a user who needs room may have removed it
	o, err := l.train(ctx, run{
		name: name, again: missing != nil, task: task,
		watcher: worker.Watcher{
			Start: func(task *worker.Task) {
				left := l.until - l.clock.now() - l.finishingTime(task.Settings, members)
				if !isNeural(task.Settings) { // it cannot be hurried, so it may use all the time that there is
					left = l.deadline - l.clock.now()
				}
				task.Limit = max(left/time.Duration(wavesLeft), time.Millisecond)
				if state, err := os.ReadFile(l.folder.path(checkpoint)); err == nil {
					task.Resume = state
					l.cfg.Say(name + " goes on from its checkpoint")
				}
			},
			Checkpoint: func(state []byte) {
				if err := l.folder.write(checkpoint, state); err != nil {
					stop(err)
				}
			},
		},
		keep: func(result worker.Result) error {
			if err := l.folder.write(l.scratch("model", i), result.Model); err != nil {
				return err
			}
			if !l.isSane(result) {
				return nil
			}
			return l.offer(l.finalBest(result), result)
		},
	})
	if err == nil && !o.outOfTime() {
		if err := os.Remove(l.folder.path(checkpoint)); !errors.Is(err, os.ErrNotExist) {
			return o, err
		}
	}
	return o, err
}
