//! Files and addresses in a browser.

use super::{address, cause, document, listen, window};
use crate::platform::{Incoming, OutgoingFile};
use crate::words::Words;
use eframe::egui::Context;
use propertime_level::files;
use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::js_sys::{Array, Uint8Array};
use web_sys::{Blob, HtmlAnchorElement, HtmlInputElement, Url};

/// Milliseconds after which a download's object URL is revoked.
const DOWNLOAD_TIME: i32 = 60_000;

#[derive(Clone, Default)]
pub struct FileExchange {
    incoming: Rc<RefCell<Vec<Incoming>>>,
}

fn element<T: JsCast>(tag: &str) -> Option<T> {
    document().create_element(tag).ok()?.dyn_into().ok()
}

impl FileExchange {
    /// Queues the page's address now, and again whenever the user changes its fragment.
    pub(super) fn follow_address(&self, context: &Context) {
        let (incoming, context) = (self.incoming.clone(), context.clone());
        let queue_address = move || {
            incoming.borrow_mut().push(Incoming::Navigated(address()));
            context.request_repaint();
        };
        queue_address();
        listen(&window(), "hashchange", move |_| queue_address());
    }

    /// Does nothing: a page cannot watch a file.
    pub fn watch(&mut self, _path: Option<PathBuf>) {}

    fn receive(
        &self,
        context: &Context,
        name: String,
        bytes: impl Future<Output = Result<Vec<u8>, String>> + 'static,
    ) {
        let (incoming, context) = (self.incoming.clone(), context.clone());
        wasm_bindgen_futures::spawn_local(async move {
            let text = bytes.await.map_err(|cause| files::unreadable(&name, cause));
            let text = text.and_then(|bytes| files::decode(&name, bytes));
            incoming.borrow_mut().push(Incoming::File { name, path: None, text });
            context.request_repaint();
        });
    }

    pub fn ask_for_file(&mut self, context: &Context) {
        let Some(input) = element::<HtmlInputElement>("input") else { return };
        input.set_type("file");
        input.set_multiple(true);
        let (file_exchange, context, chooser) = (self.clone(), context.clone(), input.clone());
        let chosen = move || {
            let Some(chosen) = chooser.files() else { return };
            for file in (0..chosen.length()).filter_map(|index| chosen.get(index)) {
                file_exchange.receive(&context, file.name(), async move {
                    let start = file
                        .slice_with_f64_and_f64(0.0, files::MAX_FILE_BYTES as f64 + 1.0)
                        .map_err(|error| cause(&error))?;
                    let buffer = wasm_bindgen_futures::JsFuture::from(start.array_buffer()).await;
                    Ok(Uint8Array::new(&buffer.map_err(|error| cause(&error))?).to_vec())
                });
            }
        };
        input.set_onchange(Some(Closure::once_into_js(chosen).unchecked_ref()));
        input.click();
    }

    /// Starts a download of the file.
    pub fn save_file(&mut self, outgoing: OutgoingFile) {
        let blob =
            Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(&outgoing.bytes[..])));
        let url = blob.and_then(|blob| Url::create_object_url_with_blob(&blob));
        let (Ok(url), Some(anchor)) = (url, element::<HtmlAnchorElement>("a")) else { return };
        anchor.set_href(&url);
        anchor.set_download(&outgoing.name.to_string_lossy());
        anchor.click();
        let release = Closure::once_into_js(move || drop(Url::revoke_object_url(&url)));
        let _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(
            release.unchecked_ref(),
            DOWNLOAD_TIME,
        );
        self.incoming.borrow_mut().extend(outgoing.is_draft.then_some(Incoming::Saved(None)));
    }

    /// Returns what has come in since the last call.
    pub fn poll(&mut self, context: &Context, _words: &Words) -> Vec<Incoming> {
        for file in context.input(|input| input.raw.dropped_files.clone()) {
            self.receive(context, file.path().display().to_string(), async move {
                file.bytes_async().await
            });
        }
        self.incoming.take()
    }
}
