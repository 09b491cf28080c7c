package study

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/study/summary"
	"github.com/parsetune/parsetune/study/worker"
)

// Some network disks keep each host's file locks to that host. So a status that another host has written lately
// counts as a lock too. A running study rewrites it every half minute at least, and NFS may cache it for a minute.
const statusLife = 2 * time.Minute

func thisHost() string {
	name, _ := os.Hostname() // hosts without a name are left to the file lock
	return name
}

func mayRunElsewhere(status summary.Status) bool {
	return status.State == summary.Running && status.Host != "" && status.Host != thisHost() && time.Since(status.Updated) < statusLife
}

// awaitOtherHost refuses a study that another host is at work on. It waits to tell that from one that was killed
// there, as a batch job may be just before it is requeued here.
func awaitOtherHost(ctx context.Context, dir string, say func(string)) error {
	first, _ := summary.ReadStatus(dir) // a new study has none
	if !mayRunElsewhere(first) {
		return nil
	}
	say(fmt.Sprintf("This study was running on %s a moment ago. Waiting up to %s to see whether it still is.", first.Host, summary.Duration(statusLife)))
	for began := time.Now(); worker.Pause(ctx, tick); {
		switch status, _ := summary.ReadStatus(dir); {
		case !mayRunElsewhere(status) || time.Since(began) >= statusLife: // the other host's clock may be ahead
			return nil
		case !status.Updated.Equal(first.Updated):
			return &fault.Error{
				File: dir, Cause: "this study is already running, on " + status.Host,
				Remedy: "watch it with: parsetune status " + summary.Quote(dir),
			}
		}
	}
	return context.Cause(ctx)
}
