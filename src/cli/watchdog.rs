//! Ends the command when a script's call can be stopped no other way.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use superstep_base::Error;
use superstep_catalogue::CALL_SECONDS;
use superstep_programs::guard;
use superstep_programs::guard::{Guard, Site};

/// A thread's running call, and how many seconds it has been seen running.
type RunningCall = Mutex<Option<(Site, u32)>>;
type ExitCallback = Box<dyn Fn(&Error) + Send + Sync>;

static CALLS: Mutex<Vec<Arc<RunningCall>>> = Mutex::new(Vec::new());
static BEFORE_EXIT: OnceLock<ExitCallback> = OnceLock::new();

thread_local! {
    static CALL: Arc<RunningCall> = {
        let call = Arc::<RunningCall>::default();
        lock(&CALLS).push(call.clone());
        call
    };
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Watchdog;

impl Guard for Watchdog {
    fn watch(&self, site: Option<Site>) {
        CALL.with(|call| *lock(call) = site.map(|site| (site, 0)));
    }

    fn abandon(&self, error: Error) -> ! {
        // Several threads can give up at once, and only one should report.
        static EXITING: Mutex<()> = Mutex::new(());
        let _exiting = lock(&EXITING);
        BEFORE_EXIT.get().inspect(|callback| callback(&error));
        std::process::exit(crate::terminal::report_error(&error).into())
    }
}

/// Calls `callback` with the error if the watchdog ends the command.
pub fn before_exit(callback: impl Fn(&Error) + Send + Sync + 'static) {
    BEFORE_EXIT.get_or_init(|| Box::new(callback));
}

pub fn start() {
    guard::install(&Watchdog);
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        guard::on_panic(panic.payload_as_str().unwrap_or_default());
        usual(panic);
    }));
    std::thread::spawn(|| {
        loop {
            std::thread::sleep(Duration::from_secs(1));
            let running: Vec<_> = lock(&CALLS).iter().filter_map(|call| count_second(call)).collect();
            if running.iter().any(|(_, seconds)| *seconds > CALL_SECONDS)
                && let Some((Site { superstep, vertex }, _)) =
                    running.into_iter().min_by_key(|(site, _)| site.vertex.clone())
            {
                let error = guard::too_long(&format!("{CALL_SECONDS} seconds"));
                Watchdog.abandon(
                    error.with(|fault| (fault.superstep, fault.vertex) = (superstep, vertex.map(|id| id.to_string()))),
                );
            }
        }
    });
}

fn count_second(call: &RunningCall) -> Option<(Site, u32)> {
    let mut call = lock(call);
    call.as_mut()?.1 += 1;
    call.clone()
}
