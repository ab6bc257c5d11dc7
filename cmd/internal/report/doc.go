// Package report turns what the library found into the values that the commands and the playground show.
//
// There is one for each command: a [Verification] for check, an [Explanation] for explain, a [Review] for crosscheck
// and a [Run] for run. Each is its own JSON, whose fields are a contract: add to them, but change none. Each prints itself for people.
package report
