"""Runs a candidate: a `Request` goes in and a `Response` comes out.

No other package runs a candidate or reads the clock.

messages, plans                   the request and the response; the call, as data
candidates, protocol              the transports: in this process, a worker, a command, or a file
process, worker                   the child process, from the outside and from the inside
isolation, limits                 what a candidate may touch; its timeout, event budget and seed
targets, loading, stubs           the object that the user names, and a program's definitions
interpreter, inputs, outputs      carries out a plan: the data that goes in, and what comes out
failures                          describes an exception
prolonging, recorder, secondary   runs longer, with values recorded, or through other methods
"""
