//! What to do about what a heap dump shows. `{name}` stands for the holder.

use super::*;

advice! {
    HOLDING:

    RESTART_LEAKING: Now {
        "Restart it, one replica at a time. That buys time, as more memory would, and cures nothing.",
        "What the JVM holds is lost, but the dump has it."
    }
    HOLD_BACK_TASK: Now {
        "Find the request or job that runs {name}, and hold it back: a retry fills the heap again.",
        "That work is not done for now."
    }
    READ_THE_HOLDER: Confirm {
        "Read the code that adds to {name}, and look for what ever removes from it.",
        NO_STOP
    }
    READ_THE_CALLERS: Confirm {
        "See who calls {name}, and what bounds the size of its input.",
        NO_STOP
    }
    BOUND_THE_HOLDER: Fix {
        "Bound {name}: remove entries that are done with, or give it a size limit or an expiry.",
        CODE_CHANGE
    }
    CONFIGURE_THE_HOLDER: Fix {
        "Set the limit or timeout of {name}, which is a library's, and close or expire what the \
         application puts there.",
        "A setting or a code change."
    }
    SHRINK_THE_HOLDER: Fix {
        "Keep less in {name} or, if all of it is needed, give the heap more room.",
        "A code change, or more memory."
    }
    BOUND_THE_QUEUE: Fix {
        "Give the queue in {name} a capacity, so that producers wait or are refused, and find what \
         holds up its consumers.",
        CODE_CHANGE
    }
    CLEAR_THE_THREAD_LOCAL: Fix {
        "Call remove() on {name} in a finally block when each task ends: pooled threads live on.",
        CODE_CHANGE
    }
    STREAM_THE_WORK: Fix {
        "Make {name} stream or page its data, or refuse work that is too large.",
        CODE_CHANGE
    }
    CLOSE_THE_FINALIZABLE: Fix {
        "Close each {name} yourself and drop its finalize(), or find what blocks the Finalizer \
         thread.",
        CODE_CHANGE
    }
    UNPIN_THE_LOADER: Fix {
        "When the application or plug-in is unloaded, have it remove what it put in {name}. Until \
         then, restart the JVM instead of redeploying.",
        CODE_CHANGE
    }
    STOP_THE_THREADS: Fix {
        "Stop the threads that the application started when it is undeployed. Until then, restart \
         the JVM instead of redeploying.",
        CODE_CHANGE
    }
    RELEASE_THE_BUFFERS: Fix {
        "Release the buffers in {name} once they are used, and bound how many it may keep.",
        CODE_CHANGE
    }
}
