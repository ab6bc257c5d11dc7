// Package modular states the safety of a program with any number of threads as Horn clauses.
//
// They are the proof rule of Owicki and Gries, as in Gupta, Popeea and Rybalchenko, "Threader" (2011), but over two threads at
// a time: the second level of Hoenicke, Majumdar and Podelski, "Thread Modularity at Many Levels" (2017).
// A [View] is a predicate over the shared state and one thread, or two of which the first is the older. It must hold of
// each such choice of threads in each state of a run. With P for a thread that moves and Q, R for others, the rules are
//
//	⟨P′⟩   :- ⟨P⟩, step                       ⟨Q⟩   :- ⟨P,Q⟩, step
//	⟨P′,Q⟩ :- ⟨P,Q⟩, step                     ⟨Q,R⟩ :- ⟨P,Q⟩, ⟨P,R⟩, ⟨Q,R⟩, step
//
// and likewise for a thread that the step creates. A check is a query on a single thread, and a race is one on a pair.
//
// A thread's [Location] has its digests as ghost state: where it was created, the locks that it holds and the children that it has yet to join.
// An [Abstraction] says which of the shared state the clauses track. To read the rest gives any value, and to write it does nothing,
// so no other thread can notice either. A step is a row of such edges and one that others can notice, or all of an atomic section.
// Any run can be reordered into steps, since what is not noticed can wait. Each abstraction is sound, and the search picks one.
//
// Objects are numbered in the order of their allocation, as the interpreter does. Ids of threads are distinct, and nothing else.
package modular
