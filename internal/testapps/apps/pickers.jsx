// MUI's date and time fields, which are rows of spin buttons. window.picked holds what the app itself believes.
import { DatePicker, LocalizationProvider, TimePicker } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import dayjs from "dayjs";
import { createRoot } from "react-dom/client";

const picked = (window.picked = {});

createRoot(document.getElementById("root")).render(
  <LocalizationProvider dateAdapter={AdapterDayjs}>
    <DatePicker label="Born" defaultValue={dayjs("2030-01-31")} onChange={(day) => (picked.born = day?.format("YYYY-MM-DD"))} />
    <TimePicker label="Alarm" onChange={(time) => (picked.alarm = time?.format("HH:mm"))} />
  </LocalizationProvider>,
);
