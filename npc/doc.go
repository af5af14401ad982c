// Package npc asks a registry whether a claim, credential, product or agent is
// real, and checks the signed answer. It speaks NPC Verification API v1, which NPC
// Labs designed. It is an independent implementation, not their product.
//
// Make a client with [NewClient], and pass a [Question] to [Client.Ask]. The [Answer]
// is what the registry said. It is a yes only if its [Standing] is [InForce]. An error
// means that nothing was learned: data whose signature fails is never returned.
//
// # Trust
//
// A registry publishes its own keys, so a signature means little until the key is
// known to be the registry's. Get the key from the operator and give it in
// [Config.TrustedKeys], or let the client pin the first one that it sees in a
// [PinStore]. A new key is accepted only if the trusted one endorsed it.
//
// # Binding
//
// A v1 signature covers the body alone, so an old answer can be replayed. An assay
// registry adds an RFC 9421 signature over the question, a nonce and the time.
// [Answer.Bound] says whether an answer had this second signature. Once a registry
// is known to send it, answers without it are refused.
//
// # The log
//
// An assay registry puts every change in a public log. A client checks that each answer is in
// that log, and that the log still holds all that it held before. Otherwise the error is a
// [*LogConflictError], and a restored backup cannot turn a revoked record into a yes.
//
// A client remembers the log as long as it lasts. [Client.WithLog] gives it a [CheckpointStore]
// that lasts longer, or a [WitnessPolicy]. [Client.AskWithProof] returns the proof with the answer.
//
// # Links and holders
//
// An assay registry can give a record a link. [Client.AskByLink] checks one with no API key.
// A valid credential need not belong to whoever shows it: [Client.CheckHolder] compares the name.
//
// # Connections
//
// A client connects directly, and ignores the proxy settings of its environment. It
// trusts the system's certificate authorities, unless [Config.TLS] names others.
// [ErrUnreachable] says how to tell why a connection failed.
//
// # Checking again later
//
// [Answer.Evidence] holds the signed bytes. [Evidence.Check] checks them offline,
// and [Answer.CheckProof] then checks the [Proof].
package npc
