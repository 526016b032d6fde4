//! The library and the command, tested from outside. It is one binary because linking is slow.

#![cfg(feature = "cli")]

mod batches;
mod catalogue;
mod classics;
mod command;
mod docs;
mod generator;
mod graphs;
mod history;
mod limits;
mod marking;
mod migration;
mod models;
mod params;
mod phases;
mod processor_catalogue;
mod processors;
mod reference;
mod results;
mod samples;
mod saving;
mod scenarios;
mod scripts;
mod shards;
mod support;
mod sweep;
mod teaching;
mod terminal;
mod threads;
mod vertex_facts;
mod words;
