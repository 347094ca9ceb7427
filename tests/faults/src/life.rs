//! The session's life cycle: the headset taken off, a loss, a recentring, a beginning that fails and
//! a destroy that hangs.

use std::collections::VecDeque;
use std::ptr::null;
use std::sync::Mutex;
use std::sync::atomic::{AtomicI32, AtomicI64, Ordering};
use std::thread;

use openxr_sys::{self as xr, SessionState as State};

use crate::additions;
use crate::chain::wrappers;
use crate::control::{is_on, report, take, words};

/// The real session runs on all the while, and is not told of the stop and the new beginning.
struct Life {
    session: Option<xr::Session>,
    is_focused: bool,
    phase: Phase,
    queued: VecDeque<State>,
}

#[derive(PartialEq)]
enum Phase {
    Worn,
    Unfocused,
    Stopping,
    Idle,
    Ready,
}

const NEW: Life =
    Life { session: None, is_focused: false, phase: Phase::Worn, queued: VecDeque::new() };
/// Of the latest frame, in nanoseconds.
pub static DISPLAY_TIME: AtomicI64 = AtomicI64::new(1);
/// Frames that have been waited for and not yet ended.
pub static OPEN_FRAMES: AtomicI32 = AtomicI32::new(0);
static LIFE: Mutex<Life> = Mutex::new(NEW);

pub fn is_stopped() -> bool {
    matches!(LIFE.lock().unwrap().phase, Phase::Idle | Phase::Ready)
}

impl Life {
    fn next_state(&mut self) -> Option<State> {
        match self.phase {
            Phase::Worn if self.is_focused && is_on("off-the-head") => {
                self.phase = Phase::Stopping;
                self.queued.extend([State::VISIBLE, State::SYNCHRONIZED, State::STOPPING]);
            }
            Phase::Worn if self.is_focused && is_on("unfocused") => {
                self.phase = Phase::Unfocused;
                self.queued.push_back(State::VISIBLE);
            }
            Phase::Unfocused if !is_on("unfocused") => {
                self.phase = Phase::Worn;
                self.queued.push_back(State::FOCUSED);
            }
            Phase::Idle if !is_on("off-the-head") => {
                self.phase = Phase::Ready;
                self.queued.push_back(State::READY);
            }
            _ if self.is_focused && take("loss-pending") => return Some(State::LOSS_PENDING),
            _ => {}
        }
        self.queued.pop_front()
    }
}

wrappers! {
    c"xrPollEvent" fn poll_event(instance: xr::Instance, event: *mut xr::EventDataBuffer) |real| {
        let (mut life, time) = (LIFE.lock().unwrap(), xr::Time::from_nanos(1));
        if let Some((session, state)) = life.session.and_then(|session| Some((session, life.next_state()?))) {
            let ty = xr::EventDataSessionStateChanged::TYPE;
            *event.cast() = xr::EventDataSessionStateChanged { ty, next: null(), session, state, time };
            return xr::Result::SUCCESS;
        }
        if life.phase != Phase::Worn {
            return xr::Result::EVENT_UNAVAILABLE;
        }
        if let Some(change) = life.session.and_then(additions::presence_change) {
            *event.cast() = change;
            return xr::Result::SUCCESS;
        }
        if let Some((session, [space, seconds])) = life.session.zip(words("recentre").and_then(|it| <[String; 2]>::try_from(it).ok())) {
            take("recentre");
            report("recentres", space.clone());
            let now = DISPLAY_TIME.load(Ordering::Relaxed);
            *event.cast() = xr::EventDataReferenceSpaceChangePending {
                ty: xr::EventDataReferenceSpaceChangePending::TYPE,
                next: null(),
                session,
                reference_space_type: xr::ReferenceSpaceType::from_raw(space.parse().unwrap()),
                change_time: xr::Time::from_nanos(now + seconds.parse::<i64>().unwrap() * 1_000_000_000),
                pose_valid: false.into(),
                pose_in_previous_space: xr::Posef::IDENTITY,
            };
            return xr::Result::SUCCESS;
        }
        let result = real(instance, event);
        if result == xr::Result::SUCCESS && (*event).ty == xr::EventDataSessionStateChanged::TYPE {
            let change = *event.cast::<xr::EventDataSessionStateChanged>();
            (life.session, life.is_focused) = (Some(change.session), change.state == State::FOCUSED);
        }
        result
    }

    c"xrEndSession" fn end_session(session: xr::Session) |real| {
        report("stops with frames open:", OPEN_FRAMES.load(Ordering::SeqCst).to_string());
        let mut life = LIFE.lock().unwrap();
        if life.phase != Phase::Stopping {
            return real(session);
        }
        life.phase = Phase::Idle;
        life.queued.push_back(State::IDLE);
        xr::Result::SUCCESS
    }

    c"xrBeginSession" fn begin_session(session: xr::Session, info: *const xr::SessionBeginInfo) |real| {
        if is_on("begin-fails") {
            return xr::Result::ERROR_RUNTIME_FAILURE;
        }
        let mut life = LIFE.lock().unwrap();
        if life.phase != Phase::Ready {
            return real(session, info);
        }
        life.phase = Phase::Worn;
        life.queued.extend([State::SYNCHRONIZED, State::VISIBLE, State::FOCUSED]);
        xr::Result::SUCCESS
    }

    c"xrRequestExitSession" fn request_exit(session: xr::Session) |real| {
        if is_stopped() { xr::Result::ERROR_SESSION_NOT_RUNNING } else { real(session) }
    }

    c"xrDestroySession" fn destroy_session(session: xr::Session) |real| {
        while is_on("destroy-hangs") {
            thread::park();
        }
        *LIFE.lock().unwrap() = NEW;
        OPEN_FRAMES.store(0, Ordering::SeqCst);
        real(session)
    }
}
